import { column, Table } from '../../platform/database/Table';
import type { Scratch } from '../../platform/Scratch';
import { MINUTE } from '../../platform/time';
import { ask } from '../../query/engine/ask';
import type { Engine } from '../../query/engine/Engine';
import type { SourceContext } from '../../refresh/SourceContext';
import type { FindSchemas } from './joinTables';

const ASK_EVERY = 10 * MINUTE;
const MOST_TABLES = 100_000;

const VISIBLE_TABLES = `
  select c.relname::text as name, n.nspname::text as schema
  from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = c.relnamespace
  where c.relkind in ('r', 'p', 'v', 'm', 'f') and pg_catalog.pg_table_is_visible(c.oid)`;

/** Kept so that no link is lost while a source is down. */
const searchPathsTable = new Table('search_paths', {
  source: column.text,
  schemas: column.json<Record<string, string | null>>(),
  askedAt: column.number,
});

/** Asks a PostgreSQL source which tables its search path shows. The names themselves are never sent. */
export function createSchemaFinder(
  { db, clock, sources }: SourceContext,
  { engine, scratch }: { engine: Engine; scratch: Scratch },
): FindSchemas {
  return async (name, names) => {
    const source = sources.get(name);
    const [kept] = await searchPathsTable.find(db, { source: name });
    const isRecent =
      kept &&
      Math.abs(clock() - kept.askedAt) < ASK_EVERY &&
      names.every(each => Object.hasOwn(kept.schemas, each));
    if (isRecent || source?.kind !== 'queried' || !source.local) {
      return kept?.schemas ?? {};
    }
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
        : Object.entries(kept?.schemas ?? {}),
    );
    const schemas = Object.fromEntries(
      names.map(each => [each, visible.get(each) ?? null]),
    );
    await searchPathsTable.upsert(
      db,
      [{ source: name, schemas, askedAt: clock() }],
      'source',
    );
    return schemas;
  };
}
