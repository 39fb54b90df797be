import { quote } from 'backstage-plugin-data-refresh-common/internal';
import {
  evidenceOf,
  judgeRange,
  percent,
  Unjudgeable,
  type Aggregates,
  type Judge,
  type RuleOf,
  type Subject,
} from '../Subject';
import { equalsSql } from './equalsSql';

export async function unknownAggregates(
  rule: RuleOf<'unknown'>,
  subject: Subject,
): Promise<Aggregates> {
  const { dialect } = subject;
  const column = dialect.identifier(rule.column);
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

  const count = (test: string): string => `count(case when ${test} then 1 end)`;
  return {
    total: 'count(*)',
    unknown_rows: count(tests.join(' or ')),
    ...Object.fromEntries(tests.map((test, i) => [`value_${i}`, count(test)])),
  };
}

export const unknown: Judge<'unknown'> = async (rule, subject) => {
  const found = await subject.aggregate(await unknownAggregates(rule, subject));
  const countOf = (name: string): number => Number(found[name].value);
  const total = countOf('total');
  if (total === 0) {
    return {
      state: 'passed',
      message: 'There are no rows, so none is unknown.',
    };
  }

  const summary = evidenceOf(
    { value: 'text', rows: 'bigint', share: 'text' },
    ...[null, ...rule.values]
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
