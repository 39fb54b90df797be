import {
  isNumeric,
  type Aggregates,
  type Judge,
  type RuleOf,
  type Subject,
} from '../Subject';

/** `count(distinct)` leaves out NULL, which is a value that may occur once. */
function repeatsOf(key: string): Aggregates {
  return {
    repeats: `count(*) - count(distinct ${key}) - least(count(*) - count(${key}), 1)`,
  };
}

/**
 * PostgreSQL counts distinct numbers faster than it groups them, so that is worth
 * adding to a scan. With text it is slower, and other databases group either way.
 */
export async function grainAggregates(
  { columns: [name, ...others] }: RuleOf<'grain'>,
  subject: Subject,
): Promise<Aggregates> {
  return subject.sourceType === 'postgres' &&
    others.length === 0 &&
    isNumeric({ name, type: await subject.typeOf(name) })
    ? repeatsOf(subject.dialect.identifier(name))
    : {};
}

export const grain: Judge<'grain'> = async ({ columns }, subject) => {
  const { dialect } = subject;
  const keys = columns.map(name => dialect.identifier(name)).join(', ');
  const key = columns.join(' and ');
  const passed = {
    state: 'passed',
    message: `There is one row for each ${key}.`,
  } as const;
  if (subject.hasScanned(repeatsOf(keys))) {
    const { repeats } = await subject.aggregate(repeatsOf(keys));
    if (Number(repeats.value) === 0) {
      return passed;
    }
  }

  const repeated = await subject.query(
    [
      `select ${keys}, count(*) as ${dialect.alias('occurrences')}`,
      subject.from(),
      `group by ${keys}`,
      'having count(*) > 1',
      `order by count(*) desc, ${keys}`,
    ].join('\n'),
  );
  if (repeated.totalRows === 0) {
    return passed;
  }
  const { rows } = await subject.combine(
    'select sum(occurrences) as total from repeated',
    { repeated },
  );
  return {
    state: 'failed',
    message: `Some rows share the same ${key}.`,
    evidence: { ...repeated, totalRows: Number(rows[0].total) },
  };
};
