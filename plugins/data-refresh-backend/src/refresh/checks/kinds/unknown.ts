import { quote } from 'backstage-plugin-data-refresh-common';
import { evidenceOf, judgeRange, percent, type Judge } from '../Subject';

export const unknown: Judge<'unknown'> = async (rule, subject) => {
  const { identifier, string, textType } = subject.dialect;
  const column = identifier(rule.column);
  const values = [null, ...rule.values];
  const tests = values.map(value => {
    if (value === null) {
      return `${column} is null`;
    }
    // As text, since MySQL would take 'unknown' for the number 0.
    return typeof value === 'string'
      ? `cast(${column} as ${textType}) = ${string(value)}`
      : `${column} = ${value}`;
  });

  const counts = [
    'count(*) as total',
    `count(case when ${tests.join(' or ')} then 1 end) as unknown_rows`,
    ...tests.map(
      (test, i) => `count(case when ${test} then 1 end) as value_${i}`,
    ),
  ];
  const { rows } = await subject.query(
    `select\n  ${counts.join(',\n  ')}\n${subject.from()}`,
  );
  const countOf = (name: string): number => Number(rows[0][name]);
  const total = countOf('total');
  if (total === 0) {
    return {
      state: 'passed',
      message: 'There are no rows, so none is unknown.',
    };
  }

  const evidence = evidenceOf(
    { value: 'text', rows: 'bigint', share: 'text' },
    ...values
      .map((value, i) => ({
        value: value === null ? null : String(value),
        rows: countOf(`value_${i}`),
      }))
      .filter(each => each.rows > 0)
      .map(each => ({ ...each, share: percent(each.rows / total) })),
  );
  const what = `The unknown share of ${quote(rule.column)}`;
  return judgeRange(
    what,
    countOf('unknown_rows') / total,
    rule,
    evidence,
    percent,
  );
};
