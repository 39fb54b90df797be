import type { Client, Connection, FieldDef } from 'pg';

/**
 * Has the server parse SQL without running it, which also proves that it is
 * one whole statement. Resolves to its columns.
 */
export function describeStatement(
  client: Client,
  text: string,
): Promise<FieldDef[]> {
  return new Promise((resolve, reject) => {
    let fields: FieldDef[] = [];
    client.query({
      submit(connection: Connection): void {
        connection.stream.cork();
        connection.parse({ name: '', text, types: [] }, true);
        connection.describe({ type: 'S', name: '' }, true);
        connection.sync();
        connection.stream.uncork();
      },
      handleRowDescription(message: { fields: FieldDef[] }): void {
        fields = message.fields;
      },
      handleError: reject,
      handleReadyForQuery: (): void => resolve(fields),
    });
  });
}
