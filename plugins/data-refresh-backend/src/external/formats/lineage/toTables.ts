import type { TableName } from 'backstage-plugin-data-refresh-node';
import { shorten } from '../names';
import type { Dataset } from './parseEvent';

/** A namespace such as `postgres://host:5432`, in which a name is `database.schema.table`. */
const SERVER =
  /^(?<kind>[a-z][a-z\d+.-]*):\/\/(?:[^@/]*@)?(?<host>\[[^\]]+]|[^:/]+)(?::(?<port>\d+))?\/?$/i;

/** The tables that some datasets are, by OpenLineage's naming rules. A file or a topic is a table with one name. */
export function toTables(datasets: Dataset[]): TableName[] {
  return datasets.map(dataset => {
    const [namespace, name] = [dataset.namespace, dataset.name].map(text =>
      shorten(text),
    );
    const {
      kind,
      host = namespace,
      port,
    } = SERVER.exec(namespace)?.groups ?? {};
    const connection = { kind, host, ...(port && { port: Number(port) }) };
    const parts = name.split('.');
    if (name.includes('/') || parts.length > 3) {
      return { connection, name };
    }
    const [table, schema, database] = parts.reverse();
    return { connection, database, schema, name: table };
  });
}
