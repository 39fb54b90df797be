import {
  quote,
  type Column,
} from 'backstage-plugin-data-refresh-common/internal';
import { DIALECTS } from '../../../query/sources/dialects';
import {
  isNumeric,
  percent,
  Unjudgeable,
  type Judge,
  type Result,
} from '../Subject';

const { identifier } = DIALECTS.duckdb;

/** One column as each side has it. */
type Pair = [ours: Column, theirs: Column];

function sameName(name: string): (column: Column) => boolean {
  return column => column.name.toLowerCase() === name.toLowerCase();
}

function pairUp(
  by: string[],
  ours: Result,
  theirs: Result,
): { keys: Pair[]; values: Pair[] } {
  const pairOf = (name: string): Pair => {
    const [a, b] = [ours, theirs].map(side =>
      side.columns.find(sameName(name)),
    );
    if (!a || !b) {
      throw new Unjudgeable(
        'The two queries must have the same columns, those of `by` among them.',
        {
          detail: `The ${a ? 'second' : 'first'} has no column ${quote(name)}`,
        },
      );
    }
    return [a, b];
  };
  const [a, b] = [ours, theirs].map(side =>
    side.columns.filter(column => !by.some(name => sameName(name)(column))),
  );

  const keys = by.map(pairOf);
  // Engines name an unaliased sum differently, and a lone value needs no name.
  const values: Pair[] =
    a.length === 1 && b.length === 1
      ? [[a[0], b[0]]]
      : [...a, ...b.filter(({ name }) => !a.some(sameName(name)))].map(
          ({ name }) => pairOf(name),
        );

  const mixed = values.find(([x, y]) => isNumeric(x) !== isNumeric(y));
  // A side with no rows, such as an empty file, may not know its types.
  if (mixed && ours.totalRows > 0 && theirs.totalRows > 0) {
    throw new Unjudgeable('A value is a number on one side only.', {
      detail: `${quote(mixed[0].name)} is ${mixed[0].type} against ${mixed[1].type}`,
    });
  }
  return { keys, values };
}

function cells([ours, theirs]: Pair): [string, string] {
  return [`ours.${identifier(ours.name)}`, `theirs.${identifier(theirs.name)}`];
}

function differsSql(pair: Pair, tolerance: number): string {
  const [a, b] = cells(pair);
  if (!pair.every(isNumeric)) {
    return `${a} is distinct from ${b}`;
  }
  const [x, y] = [`${a}::double`, `${b}::double`];
  // Doubles judge only the tolerance; equality is judged on the exact values.
  const close = `isfinite(${x} - ${y}) and abs(${x} - ${y}) <= ${tolerance * (1 + 1e-9)} * greatest(abs(${x}), abs(${y}))`;
  const agree = tolerance > 0 ? `coalesce(${close}, false)` : 'false';
  return `(isnan(${x}) or (${a} is distinct from ${b} and not ${agree}))`;
}

function comparisonSql(
  keys: Pair[],
  values: Pair[],
  tolerance: number,
): string {
  const side = (table: string, index: 0 | 1): string => {
    const key = keys.map(pair => identifier(pair[index].name)).join(', ');
    const sameKey = `over (${key && `partition by ${key}`})`;
    // One row a key, or repeated keys would multiply in the join.
    return `(select *, count(*) ${sameKey} as "rows.with.key" from ${table} qualify row_number() ${sameKey} = 1) as ${table}`;
  };
  const [ourRows, theirRows] = [
    'ours."rows.with.key"',
    'theirs."rows.with.key"',
  ];
  const problem = `case
    when ${ourRows} is null then 'only in against'
    when ${theirRows} is null then 'missing from against'
    when ${ourRows} > 1 or ${theirRows} > 1 then 'key repeats'
    ${values.map(pair => `when ${differsSql(pair, tolerance)} then 'differs'`).join('\n    ')}
  end`;
  const select = [
    ...keys.map(pair => {
      const [a, b] = cells(pair);
      // Text does not mix with other types here, though it compares with them.
      const either = pair.some(({ type }) => type === 'text')
        ? `${a}::text, ${b}::text`
        : `${a}, ${b}`;
      return `coalesce(${either}) as ${identifier(pair[0].name)}`;
    }),
    ...values.flatMap(pair => {
      const [a, b] = cells(pair);
      return [a, `${b} as ${identifier(`${pair[0].name}_against`)}`];
    }),
    `${problem} as mismatch`,
  ];
  const on = keys.map(pair => cells(pair).join(' is not distinct from '));
  return `select * from (
  select ${select.join(', ')}
  from ${side('ours', 0)}
  full join ${side('theirs', 1)} on ${on.join(' and ') || 'true'}
) where mismatch is not null order by all`;
}

export const reconcile: Judge<'reconcile'> = async (rule, subject) => {
  const ours = await subject.query(rule.sql);
  const theirs = await subject.querySource(
    rule.against.sql,
    rule.against.source,
  );
  const { keys, values } = pairUp(rule.by, ours, theirs);
  const evidence = await subject.combine(
    comparisonSql(keys, values, rule.tolerance),
    { ours, theirs },
  );

  const within =
    rule.tolerance > 0 ? `within ${percent(rule.tolerance)}` : 'exactly';
  return evidence.totalRows > 0
    ? {
        state: 'failed',
        message: `The two sides do not agree ${within}.`,
        evidence,
      }
    : { state: 'passed', message: `The two sides agree ${within}.` };
};
