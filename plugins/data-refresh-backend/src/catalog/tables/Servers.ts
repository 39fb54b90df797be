import type {
  ConnectionHint,
  TableName,
  TablePlace,
} from 'backstage-plugin-data-refresh-node';
import type { QueriedSource, Sources } from '../../query/sources/Source';

const KINDS: Record<string, string> = {
  postgresql: 'postgres',
  mariadb: 'mysql',
};
const PORTS: Record<string, number> = {
  postgres: 5432,
  mysql: 3306,
  redshift: 5439,
};
const LOOPBACK = ['127.0.0.1', '::1'];
/** For a cloud warehouse, what is the same in all the addresses that tools give one server. */
const SERVICES = new Map<string, (host: string) => string>([
  // A table's name holds its project. OpenLineage calls the server this too.
  ['bigquery', () => 'bigquery'],
  [
    'snowflake',
    host =>
      host
        .replace(/(\.privatelink)?(\.snowflakecomputing\.(com|cn))?$/, '')
        .replaceAll('_', '-'),
  ],
]);
/** Tools spell the names of one table in different case in these warehouses. */
const CASELESS = [
  'snowflake',
  'redshift',
  'trino',
  'databricks',
  'mssql',
  'oracle',
];

/** A database server, however a tool or a source reaches it. */
export interface Server {
  id: string;
  /** Such as `postgres`. */
  kind?: string;
  /** What a source connects to when a name leaves the database out. */
  database?: string;
}

function kindOf(given?: string): string | undefined {
  const kind = given?.toLowerCase();
  return KINDS[kind ?? ''] ?? kind;
}

function addressOf({ kind, host = '', port }: ConnectionHint): string {
  const name = host.toLowerCase().replace(/^\[|]$/g, '');
  const service = SERVICES.get(kindOf(kind) ?? '');
  if (service) {
    return `${service(name)}:`;
  }
  return `${LOOPBACK.includes(name) ? 'localhost' : name}:${port ?? PORTS[kindOf(kind) ?? ''] ?? ''}`;
}

/** Tells whether two names mean the same table. */
export class Servers {
  private readonly bySource = new Map<string, Server>();
  private readonly byAddress = new Map<string, Server>();

  constructor(sources: Sources) {
    const queried = [...sources.values()].filter(
      (source): source is QueriedSource => source.kind === 'queried',
    );
    for (const { name, type, local, settings, knownAs = [] } of queried) {
      const kind = typeof type.dialect === 'string' ? type.dialect : type.type;
      const own = local ? type.address?.(settings) : undefined;
      const addresses = [...(own ? [own] : []), ...knownAs].map(each =>
        addressOf({ ...each, kind }),
      );
      const id =
        addresses.map(each => this.byAddress.get(each)?.id).find(Boolean) ??
        `source ${name}`;
      addresses.forEach(each => this.byAddress.set(each, { id, kind }));
      this.bySource.set(name, { id, kind, database: own?.database });
    }
  }

  /** Undefined if the place says too little to tell one server from another. */
  serverOf({ source, connection }: TablePlace): Server | undefined {
    if (source !== undefined) {
      return this.bySource.get(source);
    }
    if (!connection?.host) {
      return undefined;
    }
    const id = addressOf(connection);
    return this.byAddress.get(id) ?? { id, kind: kindOf(connection.kind) };
  }

  /** The same for every spelling of one table, and undefined if its server is not known. */
  keyOf(table: TableName): string | undefined {
    const server = this.serverOf(table);
    if (!server) {
      return undefined;
    }
    const { schema, name, database = server.database } = table;
    // In MySQL, a database and a schema are the same thing.
    const parts =
      server.kind === 'mysql'
        ? [schema ?? database, name]
        : [database, schema, name];
    const key = JSON.stringify([server.id, ...parts]);
    return CASELESS.includes(server.kind ?? '') ? key.toLowerCase() : key;
  }
}
