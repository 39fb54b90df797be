import { randomUUID } from 'node:crypto';
import { InputError } from '@backstage/errors';
import type { RunReport } from 'backstage-plugin-data-refresh-node';
import type { Knex } from 'knex';
import { DAY } from '../../platform/time';
import { findLatestLike } from '../../refresh/runs/outsideRuns';
import type { Status } from '../../verdict/status/Status';
import { isReportedEnded } from '../reports/mergeReport';

/** Healthchecks pairs a start and an end no further apart than this. */
const PAIRED_WITHIN = 3 * DAY;
const UNNAMED = 'ping-';

/** One request of the Healthchecks.io ping protocol. */
export interface Ping {
  /** `start`, `fail`, `log` or an exit status; nothing means success. */
  action?: string;
  rid?: string;
  body: string;
}

export function statusOfPing(action = '0'): RunReport['status'] {
  if (action === 'start' || action === 'log') {
    return 'running';
  }
  if (
    action !== 'fail' &&
    !(/^\d{1,3}$/.test(action) && Number(action) <= 255)
  ) {
    throw new InputError(
      'Expected start, fail, log or an exit status from 0 to 255 after the key.',
    );
  }
  return Number(action) === 0 ? 'succeeded' : 'failed';
}

/** What a ping says about a run, or nothing for a note that belongs to none. */
export async function readPing(
  db: Knex,
  status: Status,
  { action, rid, body }: Ping,
  now: number,
): Promise<RunReport | undefined> {
  const reported = statusOfPing(action);
  const exit =
    reported === 'failed' && action !== 'fail' ? `Exit status ${action}` : '';
  const message = [exit, body.trim()].filter(Boolean).join('\n') || undefined;
  if (action === 'start') {
    return { id: rid ?? UNNAMED + randomUUID(), status: reported, message };
  }

  // Without an id, an end belongs to the latest start, even one given up as lost.
  const latest = await findLatestLike(
    db,
    status,
    rid ?? `${UNNAMED}%`,
    now - PAIRED_WITHIN,
  );
  const open =
    latest && !isReportedEnded(latest) ? latest.outsideId! : undefined;
  if (action === 'log') {
    return open ? { id: open, status: reported, message } : undefined;
  }
  return {
    id: rid ?? open ?? UNNAMED + randomUUID(),
    status: reported,
    message,
  };
}
