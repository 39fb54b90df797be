import { durationToMillis } from 'backstage-plugin-data-refresh-common/internal';
import { toIso } from '../../../platform/time';
import type { Finding } from '../CheckRecord';
import { evidenceOf, judgeRange, type Judge } from '../Subject';

export const NO_COUNT = 'The tool did not report how many rows it moved.';

export function judgeRows(
  rule: Parameters<Judge<'rows'>>[0],
  count: number,
): Finding {
  const evidence = evidenceOf({ rows: 'bigint' }, { rows: count });
  return judgeRange('The row count', count, rule, evidence);
}

export const rows: Judge<'rows'> = async (rule, subject) =>
  judgeRows(rule, subject.rowCount());

export const changesWithin: Judge<'changesWithin'> = async (
  { within },
  subject,
) => {
  const changedAt = Math.max(...subject.datasets().map(each => each.changedAt));
  if (subject.now - changedAt < durationToMillis(within)) {
    return { state: 'passed', message: `The data changed within ${within}.` };
  }
  return {
    state: 'failed',
    message: `The data has been identical for ${within} or more.`,
    evidence: evidenceOf(
      { unchanged_since: 'timestamptz' },
      { unchanged_since: toIso(changedAt) },
    ),
  };
};
