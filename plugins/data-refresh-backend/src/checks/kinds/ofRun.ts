import { durationToMillis } from 'backstage-plugin-data-refresh-common';
import { toIso } from '../../time';
import { evidenceOf, type Judge } from '../Subject';
import { judgeRange } from './range';

export const rows: Judge<'rows'> = async (rule, subject) => {
  const count = subject.rowCount();
  const evidence = evidenceOf({ rows: 'bigint' }, { rows: count });
  return judgeRange('The row count', count, rule, evidence);
};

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
