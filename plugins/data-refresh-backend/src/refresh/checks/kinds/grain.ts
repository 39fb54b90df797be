import type { Judge } from '../Subject';

export const grain: Judge<'grain'> = async ({ columns }, subject) => {
  const { dialect } = subject;
  const keys = columns.map(name => dialect.identifier(name)).join(', ');
  const repeated = await subject.query(
    [
      `select ${keys}, count(*) as ${dialect.alias('occurrences')}`,
      subject.from(),
      `group by ${keys}`,
      'having count(*) > 1',
      `order by count(*) desc, ${keys}`,
    ].join('\n'),
  );
  const key = columns.join(' and ');
  if (repeated.totalRows === 0) {
    return { state: 'passed', message: `There is one row for each ${key}.` };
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
