import type {
  DiscoveredItem,
  TableName,
} from 'backstage-plugin-data-refresh-node';
import { compact, difference, union, uniq } from 'lodash';
import type { Sources } from '../../query/sources/Source';
import type { UnknownReads } from '../../verdict/status/Status';
import { Servers } from './Servers';
import { tablesOfQuery } from './tablesOfQuery';

/** What something has to do with tables. One that reads its own `table` only describes it, as a dbt source does. */
export interface TableUse extends Pick<
  DiscoveredItem,
  'table' | 'readsTables' | 'writesTables' | 'queries' | 'unknownReads'
> {
  type?: DiscoveredItem['type'];
  owner?: string | null;
  /** Nobody vouches for its `writesTables`, so they count only for readers with the same owner. */
  isSelfReported?: boolean;
  /** It has left the catalog or has never been switched on, so it counts only until something else writes the table. */
  isRetired?: boolean;
}

export interface Joined extends UnknownReads {
  upstreams: string[];
  /** Those of a job's upstreams that give it only tables which models build. */
  runners?: string[];
}

/** Finds the schemas of names that a query on a source leaves unqualified. Null means that there is no such table. */
export type FindSchemas = (
  source: string,
  names: string[],
) => Promise<Record<string, string | null>>;

interface Reading {
  tables: TableName[];
  untold: string[];
}

function cannotBeTold(why: string): string {
  return `The tables of one of its queries cannot be worked out, because ${why}.`;
}

async function readingOf(
  servers: Servers,
  { readsTables = [], queries = [], unknownReads }: TableUse,
): Promise<Reading> {
  const reading = { tables: [...readsTables], untold: compact([unknownReads]) };
  for (const { sql, ...place } of queries) {
    const kind = servers.serverOf(place)?.kind ?? place.connection?.kind;
    const { tables, untold } = await tablesOfQuery(sql, kind);
    reading.untold.push(...(untold ? [cannotBeTold(untold)] : []));
    for (const {
      database = place.database,
      schema = place.schema,
      name,
    } of tables) {
      reading.tables.push({ ...place, database, schema, name });
    }
  }
  return reading;
}

/** In PostgreSQL, only the server knows which schema a bare name is found in. */
function needsSchema(servers: Servers, table: TableName): boolean {
  return !table.schema && servers.serverOf(table)?.kind === 'postgres';
}

/** Gives bare names their schemas, asking only about those that could be a table that is known. */
async function qualify(
  servers: Servers,
  readings: Reading[],
  known: TableName[],
  findSchemas: FindSchemas,
): Promise<void> {
  const bareKeyOf = (table: TableName): string | undefined =>
    servers.keyOf({ ...table, schema: undefined });
  const candidates = new Set(known.map(bareKeyOf));
  const bare = readings
    .flatMap(reading => reading.tables)
    .filter(
      table =>
        table.source &&
        needsSchema(servers, table) &&
        candidates.has(bareKeyOf(table)),
    );
  const schemas = new Map<TableName, string | undefined>();
  for (const [source, tables] of Map.groupBy(bare, table => table.source!)) {
    const found = new Map(
      Object.entries(
        await findSchemas(source, uniq(tables.map(table => table.name))),
      ),
    );
    tables.forEach(table =>
      schemas.set(table, found.get(table.name) ?? undefined),
    );
  }
  for (const reading of readings) {
    reading.tables = reading.tables.map(table => ({
      ...table,
      schema: table.schema ?? schemas.get(table),
    }));
  }
}

/**
 * Joins things by the tables that they name. A reader depends on what builds or
 * describes the table, and on the jobs that write it if there is neither. A job
 * depends on those jobs anyway, since they may be what starts it.
 */
export async function joinTables(
  sources: Sources,
  uses: ReadonlyMap<string, TableUse>,
  findSchemas: FindSchemas = async () => ({}),
): Promise<Map<string, Joined>> {
  const servers = new Servers(sources);
  const keysOf = (tables: (TableName | undefined)[] = []): string[] =>
    compact(compact(tables).map(table => servers.keyOf(table)));
  const describes = ({ table, readsTables }: TableUse): boolean =>
    keysOf([table]).some(key => keysOf(readsTables).includes(key));
  const index = (
    tablesOf: (use: TableUse) => (TableName | undefined)[] | undefined,
  ): Map<string, string[]> => {
    const byTable = Map.groupBy(
      [...uses].flatMap(([id, use]) =>
        keysOf(tablesOf(use)).map(key => ({ id, key })),
      ),
      ({ key }) => key,
    );
    return new Map(
      [...byTable].map(([key, all]) => [key, all.map(({ id }) => id)]),
    );
  };
  const builders = index(use => (describes(use) ? [] : [use.table]));
  const describers = index(use => (describes(use) ? [use.table] : []));
  const writers = index(use => use.writesTables);

  const readings = new Map<string, Reading>();
  for (const [id, use] of uses) {
    readings.set(id, await readingOf(servers, use));
  }
  const known = [...uses.values()].flatMap(use =>
    compact([use.table, ...(use.writesTables ?? [])]),
  );
  await qualify(servers, [...readings.values()], known, findSchemas);

  const writersFor = (key: string, reader: TableUse): string[] => {
    const believed = (writers.get(key) ?? []).filter(writer => {
      const { isSelfReported, owner } = uses.get(writer)!;
      return !isSelfReported || (!!owner && owner === reader.owner);
    });
    const present = believed.filter(writer => !uses.get(writer)!.isRetired);
    return present.length > 0 ? present : believed;
  };
  const join = (id: string, use: TableUse): Joined => {
    const { tables, untold } = readings.get(id)!;
    const written = new Set(keysOf(use.writesTables));
    const own = servers.keyOf(use.table ?? { name: '' });
    const joined: Joined = { upstreams: [], tables: [], untold: uniq(untold) };
    const runners: string[] = [];
    for (const table of tables) {
      const key = (!needsSchema(servers, table) && servers.keyOf(table)) || '';
      if (written.has(key)) {
        continue;
      }
      const standingFor = [
        ...(builders.get(key) ?? []),
        ...(key === own ? [] : (describers.get(key) ?? [])),
      ];
      const upstreams =
        standingFor.length > 0 ? standingFor : writersFor(key, use);
      joined.upstreams.push(...upstreams);
      if (use.type === 'job') {
        (builders.has(key) ? runners : joined.upstreams).push(
          ...writersFor(key, use).filter(job => !uses.get(job)!.isSelfReported),
        );
      }
      if (upstreams.length === 0 && table.name !== use.table?.name) {
        joined.tables.push(compact([table.schema, table.name]).join('.'));
      }
    }
    return {
      ...joined,
      upstreams: union(joined.upstreams, runners),
      ...(runners.length > 0 && {
        runners: difference(runners, joined.upstreams),
      }),
      tables: uniq(joined.tables).sort(),
    };
  };
  return new Map([...uses].map(([id, use]) => [id, join(id, use)]));
}
