import type { Knex } from 'knex';
import { keyBy, map, uniq } from 'lodash';
import type { Context } from '../../platform/Context';
import { isObserved, mayRun } from '../../verdict/status/deadlines';
import { findFailing, getStatuses } from '../../verdict/status/findStatuses';
import { reconcileAll } from '../../verdict/status/reconcile';
import {
  findUnjudgedChecks,
  queueOf,
  type CheckRecord,
} from '../checks/CheckRecord';
import { requestChecks } from '../checks/updateChecks';
import { failureOf, isOutage } from '../runs/failures';
import { findRuns } from '../runs/findRuns';

/** A refresh or a check whose last attempt failed for want of a source. */
export interface Waiting {
  dashboardId: number;
  source: string;
  failedAt: number;
  /** The source refused the sign-in. */
  refused: boolean;
  /** That attempt was itself a retry. */
  retried: boolean;
  /** Either the run that failed, or the check. */
  runId?: number;
  check?: CheckRecord;
}

async function findWaitingRuns(db: Knex, now: number): Promise<Waiting[]> {
  const failing = (await findFailing(db)).filter(each => mayRun(each, now));
  const runs = await findRuns(
    db,
    { id: map(failing, 'failedRunId').filter(id => id !== null) },
    'id',
    'dashboardId',
    'source',
    'trigger',
    'failure',
    'stages',
    'finishedAt',
  );
  return runs.filter(isOutage).map(run => ({
    dashboardId: run.dashboardId,
    source: run.source,
    failedAt: run.finishedAt!,
    refused: run.failure!.class === 'connection_auth',
    retried: run.trigger === 'retry',
    runId: run.id,
  }));
}

async function findWaitingChecks(db: Knex): Promise<Waiting[]> {
  const checks = (await findUnjudgedChecks(db)).filter(
    check => check.result?.transient,
  );
  const statuses = await getStatuses(db, map(checks, 'dashboardId'));
  return checks
    .filter(check => isObserved(statuses.get(check.dashboardId)!))
    .map(check => {
      const { outageOf: source = queueOf(check), message } = check.result!;
      const refusal = failureOf('connection_auth', { source }).reason;
      return {
        dashboardId: check.dashboardId,
        source,
        failedAt: check.checkedAt ?? 0,
        refused: message.endsWith(refusal),
        retried: check.history.at(-2)?.state === 'error',
        check,
      };
    });
}

/** What would run again if its source answered. */
export async function findWaiting({ db, clock }: Context): Promise<Waiting[]> {
  return [
    ...(await findWaitingRuns(db, clock())),
    ...(await findWaitingChecks(db)),
  ];
}

/** Has the sweep queue what was waiting. With `afresh`, back-off starts again from its first step. */
export async function retryWaiting(
  context: Context,
  waiting: Waiting[],
  afresh: boolean,
): Promise<void> {
  const byDashboard = Map.groupBy(waiting, each => each.dashboardId);
  const keyOf = ({ dashboardId, name }: CheckRecord): string =>
    `${dashboardId} ${name}`;
  const checks = keyBy(
    waiting.flatMap(({ check }) => check ?? []),
    keyOf,
  );
  await reconcileAll(
    context,
    uniq(map(waiting, 'dashboardId')),
    'retry',
    async (locked, ids) => {
      for (const id of ids) {
        const { failedRunId } = locked.get(id);
        // A blocking check that cannot be judged fails the refresh too.
        const isHeldUp = ({ runId, check }: Waiting): boolean =>
          runId === failedRunId || !!check?.definition.blocking;
        if (byDashboard.get(id)!.some(isHeldUp)) {
          locked.record(id, { type: 'retryNow', afresh });
        }
      }
      await requestChecks(
        locked,
        ids,
        check => check.revision === checks[keyOf(check)]?.revision,
      );
    },
  );
}
