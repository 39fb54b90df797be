import type { Column, Comparison } from 'backstage-plugin-data-refresh-common';
import { differenceBy } from 'lodash';
import { DIALECTS } from '../../query/sources/dialects';
import type { LocalDataset } from '../../query/sources/tables/sourceOver';
import type { Snapshot } from './Snapshot';

/** The first rows of a query's result, and how many there are. */
export interface Answer {
  total: number;
  rows: Record<string, unknown>[];
}

type Side = Snapshot & { path: string };
type Ask = (tables: LocalDataset[], queries: string[]) => Promise<Answer[]>;

const { identifier } = DIALECTS.duckdb;

const NOTHING: Answer = { total: 0, rows: [] };

/** How these are stored follows the data, and as numbers the longest would be rounded. */
const COMPARED_AS_TEXT = /^(decimal|hugeint|bignum|interval)/;

function compareColumns(from: Column[], to: Column[]): Comparison['columns'] {
  const before = new Map(from.map(({ name, type }) => [name, type]));
  const shared = to.filter(({ name }) => before.has(name));
  return {
    added: differenceBy(to, from, 'name'),
    removed: differenceBy(from, to, 'name'),
    retyped: shared
      .filter(({ name, type }) => before.get(name) !== type)
      .map(({ name, type }) => ({ name, from: before.get(name)!, to: type })),
    shared,
  };
}

/** What has changed between two snapshots of a dataset, by the first of `keys` that is one in both. */
export async function compareSnapshots(
  from: Side,
  to: Side,
  keys: string[][],
  ask: Ask,
): Promise<Comparison> {
  const columns = compareColumns(from.columns, to.columns);
  const names = columns.shared.map(({ name }) => name);
  const base = { from: String(from.runId), to: String(to.runId), columns };
  if (names.length === 0) {
    return {
      ...base,
      key: null,
      changed: null,
      added: { ...NOTHING, total: to.rows },
      removed: { ...NOTHING, total: from.rows },
    };
  }

  // Called text, the columns reach the queries as they are stored.
  const tables = [from, to].map((side, index) => ({
    name: ['stored_before', 'stored_after'][index],
    path: side.path,
    columns: side.columns.map(({ name }) => ({ name, type: 'text' })),
  }));
  const cells = columns.shared.map(({ name, type }) => {
    const asText =
      COMPARED_AS_TEXT.test(type) ||
      columns.retyped.some(each => each.name === name);
    return `${identifier(name)}${asText ? '::text' : ''} as ${identifier(name)}`;
  });
  const run = (...queries: string[]): Promise<Answer[]> =>
    ask(
      tables,
      queries.map(
        sql =>
          `with a as (select ${cells} from stored_before), b as (select ${cells} from stored_after) ${sql}`,
      ),
    );

  const candidates = keys
    .map(key =>
      key.map(wanted =>
        names.find(name => name.toLowerCase() === wanted.toLowerCase()),
      ),
    )
    .filter((key): key is string[] => key.every(Boolean));
  const repeatsIn = (table: string, key: string[]): string =>
    `select 1 from ${table} group by ${key.map(identifier)} having count(*) > 1`;
  const repeats = await run(
    ...candidates.map(
      key => `${repeatsIn('a', key)} union all ${repeatsIn('b', key)} limit 1`,
    ),
  );
  const key = candidates.find((_, index) => repeats[index].total === 0);
  if (!key) {
    const [added, removed] = await run(
      'from b except all from a order by all',
      'from a except all from b order by all',
    );
    return { ...base, key: null, changed: null, added, removed };
  }

  const same = (of: string[]): string =>
    of
      .map(identifier)
      .map(name => `a.${name} is not distinct from b.${name}`)
      .join(' and ');
  const bothSides = ['a', 'b'].flatMap(side =>
    names.map(
      (name, index) => `${side}.${identifier(name)} as ${side}${index}`,
    ),
  );
  const [added, removed, changed] = await run(
    `select * from b anti join a on ${same(key)} order by all`,
    `select * from a anti join b on ${same(key)} order by all`,
    `select ${bothSides} from a join b on ${same(key)} where not (${same(names)}) order by all`,
  );
  const sideOf = (
    row: Record<string, unknown>,
    side: string,
  ): Record<string, unknown> =>
    Object.fromEntries(
      names.map((name, index) => [name, row[`${side}${index}`]]),
    );
  return {
    ...base,
    key,
    added,
    removed,
    changed: {
      ...changed,
      rows: changed.rows.map(row => ({
        before: sideOf(row, 'a'),
        after: sideOf(row, 'b'),
      })),
    },
  };
}
