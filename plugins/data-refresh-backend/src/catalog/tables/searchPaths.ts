import { setTimeout as sleep } from 'node:timers/promises';
import { column, Table } from '../../platform/database/Table';
import type { Scratch } from '../../platform/Scratch';
import { MINUTE, SECOND } from '../../platform/time';
import { ask } from '../../query/engine/ask';
import type { Engine } from '../../query/engine/Engine';
import type { QueriedSource } from '../../query/sources/Source';
import type { SourceContext } from '../../refresh/SourceContext';
import type { FindSchemas } from './joinTables';

const ASK_EVERY = 10 * MINUTE;
const LONGEST_WAIT = 10 * SECOND;
const MOST_TABLES = 100_000;

const VISIBLE_TABLES = `
  select c.relname::text as name, n.nspname::text as schema
  from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = c.relnamespace
  where c.relkind in ('r', 'p', 'v', 'm', 'f') and pg_catalog.pg_table_is_visible(c.oid)`;

type Schemas = Awaited<ReturnType<FindSchemas>>;

/** Kept so that no link is lost while a source is down. */
const searchPathsTable = new Table('search_paths', {
  source: column.text,
  schemas: column.json<Schemas>(),
  askedAt: column.number,
});

/**
 * Asks a PostgreSQL source which tables its search path shows. The names themselves
 * are never sent. Only a new name is waited for, and briefly, so that a source which
 * hangs holds up no reading of the catalog.
 */
export function createSchemaFinder(
  { db, clock, sources, logger }: SourceContext,
  { engine, scratch }: { engine: Engine; scratch: Scratch },
): FindSchemas {
  const asking = new Set<string>();

  async function update(
    source: QueriedSource,
    names: string[],
    kept: Schemas,
  ): Promise<Schemas> {
    const result = await scratch.use(directory =>
      ask(engine, directory, {
        source,
        datasets: [{ name: 'tables', sql: VISIBLE_TABLES }],
        sampleRows: MOST_TABLES,
      }),
    );
    const visible = new Map(
      result.ok
        ? result.datasets[0].sample!.map(row => [
            String(row.name),
            String(row.schema),
          ])
        : Object.entries(kept),
    );
    const schemas = Object.fromEntries(
      names.map(each => [each, visible.get(each) ?? null]),
    );
    await searchPathsTable.upsert(
      db,
      [{ source: source.name, schemas, askedAt: clock() }],
      'source',
    );
    return schemas;
  }

  return async (name, names) => {
    const source = sources.get(name);
    const [{ schemas = {}, askedAt = 0 } = {}] = await searchPathsTable.find(
      db,
      { source: name },
    );
    const hasAll = names.every(each => Object.hasOwn(schemas, each));
    const isRecent = hasAll && Math.abs(clock() - askedAt) < ASK_EVERY;
    if (
      isRecent ||
      asking.has(name) ||
      source?.kind !== 'queried' ||
      !source.local
    ) {
      return schemas;
    }
    asking.add(name);
    const updated = update(source, names, schemas)
      .catch(error => {
        logger.warn(
          `Could not read the search path of source ${name}: ${error}`,
        );
        return schemas;
      })
      .finally(() => asking.delete(name));
    return hasAll
      ? schemas
      : Promise.race([updated, sleep(LONGEST_WAIT, schemas, { ref: false })]);
  };
}
