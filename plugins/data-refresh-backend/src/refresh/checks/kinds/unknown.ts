import { quote } from 'backstage-plugin-data-refresh-common/internal';
import {
  evidenceOf,
  judgeRange,
  percent,
  Unjudgeable,
  type Judge,
} from '../Subject';
import { equalsSql } from './equalsSql';

export const unknown: Judge<'unknown'> = async (rule, subject) => {
  const { dialect } = subject;
  const column = dialect.identifier(rule.column);
  const values = [null, ...rule.values];
  const tests = [`${column} is null`];
  if (rule.values.length > 0) {
    const type = await subject.typeOf(rule.column);
    for (const value of rule.values) {
      const test = equalsSql(dialect, column, type, String(value));
      if (!test) {
        throw new Unjudgeable(
          `Column ${quote(rule.column)} is of type ${type}, and cannot hold the value ${quote(String(value))}.`,
        );
      }
      tests.push(test);
    }
  }

  const counts = [
    `count(*) as ${dialect.alias('total')}`,
    `count(case when ${tests.join(' or ')} then 1 end) as ${dialect.alias('unknown_rows')}`,
    ...tests.map(
      (test, i) =>
        `count(case when ${test} then 1 end) as ${dialect.alias(`value_${i}`)}`,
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

  const summary = evidenceOf(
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
  const totalRows = countOf('unknown_rows');
  return judgeRange(
    what,
    totalRows / total,
    rule,
    { ...summary, totalRows },
    percent,
  );
};
