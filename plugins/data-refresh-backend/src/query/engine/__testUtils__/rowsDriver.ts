import {
  SourceError,
  type RemoteDriver,
} from 'backstage-plugin-data-refresh-node/driver';

/** A warehouse's driver, whose queries are JSON that says what to answer. */
export const driver: RemoteDriver<object> = {
  remote: true,
  connect: async (_, { entityRef, reportCost }) => ({
    async query(sql) {
      const script = JSON.parse(sql, (__, value) => {
        const special = {
          $ref: () => entityRef,
          $env: () => process.env[value.$env] ?? null,
          $bigint: () => BigInt(value.$bigint),
          $bytes: () => Uint8Array.from(value.$bytes),
          $date: () => new Date(value.$date),
        }[Object.keys(value ?? {})[0]];
        return special ? special() : value;
      });
      const { types = ['text'], rows = [], repeat = 1, cost, fail } = script;
      const { total = rows.length * repeat } = script;
      return {
        type: 'rows',
        columns: types.map((type, i) => ({ name: `v${i}`, type })),
        batches: (async function* batches() {
          for (let sent = 0; sent < repeat; sent++) {
            yield rows;
            yield [];
          }
          reportCost(cost ?? {});
          if (fail) {
            throw new SourceError('query_error', fail);
          }
        })(),
        rowCount: () => total ?? undefined,
      };
    },
    close: async () => {},
  }),
};
