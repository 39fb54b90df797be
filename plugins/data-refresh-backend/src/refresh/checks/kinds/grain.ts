import type { Judge } from '../Subject';

export const grain: Judge<'grain'> = async ({ columns }, subject) => {
  const keys = columns.map(subject.dialect.identifier).join(', ');
  const evidence = await subject.query(
    [
      `select ${keys}, count(*) as occurrences`,
      subject.from(),
      `group by ${keys}`,
      'having count(*) > 1',
      `order by count(*) desc, ${keys}`,
    ].join('\n'),
  );
  const key = columns.join(' and ');
  return evidence.totalRows > 0
    ? { state: 'failed', message: `Some rows share the same ${key}.`, evidence }
    : { state: 'passed', message: `There is one row for each ${key}.` };
};
