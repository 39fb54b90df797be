import { isEqual, pick } from 'lodash';
import { DAY } from '../../platform/time';
import { recordFindings } from '../../refresh/checks/updateChecks';
import { insertRuns } from '../../refresh/runs/enqueueRuns';
import { failureOf } from '../../refresh/runs/failures';
import { findRuns } from '../../refresh/runs/findRuns';
import {
  countFailedSince,
  findLastEnded,
  findOutsideRuns,
  findRowsBefore,
  hasEndedSince,
  markDecidingRuns,
} from '../../refresh/runs/outsideRuns';
import { updateRun, type RunRecord } from '../../refresh/runs/RunRecord';
import { addUsage } from '../../refresh/runs/usage';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import { hasNewData } from '../../verdict/status/endRuns';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import type { ReportedHistory } from '../../verdict/status/StatusEvent';
import { findLastUpstreamTrouble } from '../../verdict/upstream/traceTrouble';
import type { Endings } from './Endings';
import { findStanding, worstPartsOf } from './findStanding';
import { isFinal, mergeReport, readMerged } from './mergeReport';
import type { ReportedRun } from './Report';
import { judgeCount } from './reportedChecks';
import { beganAt, toRunFields } from './toRunFields';

const DEFAULT_TIMEOUT = DAY;

const OPEN = { status: ['queued', 'running'] } as const;

function landed(run: Partial<RunRecord>, key: 'rows' | 'bytes'): number {
  return run.status === 'succeeded' ? (run[key] ?? 0) : 0;
}

/** One dashboard's runs in another tool, as one transaction changes them. */
export class ReportedRuns {
  private runCount: number;
  /** A good run's row count has changed. */
  private recounted = false;
  private known = new Map<string | null, RunRecord>();
  /** The runs whose outcome has changed. */
  private readonly changed = new Set<number>();
  /** Such a run already had an outcome, or is older than one that has. */
  private revised = false;
  private lastUpstreamTrouble?: number;
  /** Whether any report has changed a run, or is of one that is still open. */
  hasNews = false;

  constructor(
    private readonly locked: LockedStatuses,
    private readonly dashboard: DashboardRecord,
    private readonly endings: Endings,
  ) {
    this.runCount = locked.get(dashboard.id).runCount;
  }

  /** Reads the runs that some reports are about, before they are added. */
  async load(outsideIds: string[]): Promise<void> {
    const { tx, get } = this.locked;
    const runs = await findOutsideRuns(tx, get(this.dashboard.id), {
      outsideId: outsideIds,
    });
    this.known = new Map(runs.map(run => [run.outsideId, run]));
  }

  /** Resolves to the id that the run has here. */
  async add(report: ReportedRun, at: number | undefined): Promise<number> {
    const { now } = this.locked;
    const status = this.locked.get(this.dashboard.id);
    const known = this.known.get(report.id);
    const reported = mergeReport(
      known?.reported ?? {},
      report,
      status.kind === 'watched' ? 'current' : (at ?? 0),
      now,
    );
    const run = known ?? (await this.create(report.id));
    this.hasNews ||= run.finishedAt === null;
    await this.store(run, reported, Infinity);
    return run.id;
  }

  /** Closes the runs that are lost, and brings the status in line with all of them. */
  async settle(): Promise<void> {
    const { locked, dashboard } = this;
    const { tx, now } = locked;
    const before = locked.get(dashboard.id);
    for (const run of await findOutsideRuns(tx, before, OPEN)) {
      // A pushed job that dies says nothing, so the end of a newer run is the sign.
      const overtaken =
        before.kind === 'pushed' &&
        (await hasEndedSince(tx, before, run.queuedAt));
      await this.store(run, run.reported!, overtaken ? now : Infinity);
    }

    const [waiting] = await findRuns(
      tx,
      { id: [before.activeRunId], outsideId: null, finishedAt: null },
      'id',
      'queuedAt',
    );
    locked.record(dashboard.id, {
      type: 'reported',
      history: {
        ...(await this.judge()),
        active: waiting ?? (await findOutsideRuns(tx, before, OPEN, 1))[0],
        runCount: this.runCount,
      },
    });

    const after = locked.get(dashboard.id);
    const good = hasNewData(before, after);
    const hasRun =
      after.failedRunId !== before.failedRunId ||
      after.lastGoodRunId !== before.lastGoodRunId;
    if (good || hasRun || this.recounted) {
      // The checks that go with a run are queued too.
      const results =
        good || this.recounted ? await judgeCount(locked, dashboard.id) : [];
      const fate = results.length > 0 || good ? 'published' : 'unpublished';
      await recordFindings(locked, [
        { dashboardId: dashboard.id, results, fate },
      ]);
    }
  }

  private async judge(): Promise<Omit<ReportedHistory, 'runCount'>> {
    const { dashboard, endings, revised } = this;
    const { tx, get } = this.locked;
    const status = get(dashboard.id);
    const standing = await findStanding(tx, { dashboard, status }, endings, {
      changed: [...this.changed],
      revised,
    });
    const { runs, needed, served, dataFrom, faults } = standing;
    await markDecidingRuns(tx, runs, needed);
    await endings.save();

    const failedIds = new Set(faults.map(({ run }) => run.id));
    const failed = runs.filter(run => failedIds.has(run.id));
    // Such a run was good only because `target.models` then left out what failed in it.
    for (const { id, source } of failed.filter(run => !run.failure)) {
      await updateRun(tx, id, {
        status: 'failed',
        failure: failureOf('external', { source }),
      });
    }

    const last = await findLastEnded(tx, status);
    const history = {
      last,
      decisive:
        last?.status === 'cancelled'
          ? await findLastEnded(tx, status, { status: ['succeeded', 'failed'] })
          : last,
      good:
        last?.status === 'succeeded'
          ? last
          : await findLastEnded(tx, status, { status: 'succeeded' }),
      served,
      readWhileBroken: runs.some(
        run => run.readWhileBroken && dataFrom.includes(run.id),
      ),
      worstParts: worstPartsOf(standing),
    };
    if (failed.length === 0) {
      return history;
    }
    const { count, since } = await countFailedSince(
      tx,
      status,
      Math.min(failed[0].queuedAt, served ? served.startedAt + 1 : 0),
    );
    const failedRunId = failed.at(-1)!.id;
    return {
      ...history,
      failing: { failedRunId, failures: count, failingSince: since },
    };
  }

  /** Trouble that was over before the dashboard was first seen does not count against an imported run. */
  private async hadUpstreamTrouble(since: number): Promise<boolean> {
    const { tx, now, get } = this.locked;
    const status = get(this.dashboard.id);
    this.lastUpstreamTrouble ??= await findLastUpstreamTrouble(tx, status, now);
    return this.lastUpstreamTrouble > Math.max(since, status.firstSeenAt);
  }

  private async create(outsideId: string): Promise<RunRecord> {
    const { tx, now, get } = this.locked;
    const { id: dashboardId, source, location } = this.dashboard;
    const { kind, version } = get(dashboardId);
    const [run] = await insertRuns(tx, [
      {
        dashboardId,
        kind,
        outsideId,
        location,
        source: source!,
        version: version!,
        number: ++this.runCount,
        trigger: 'external',
        queuedAt: now,
      },
    ]);
    return run;
  }

  private async store(
    run: RunRecord,
    reported: NonNullable<RunRecord['reported']>,
    overtakenAt: number,
  ): Promise<void> {
    const { context, tx, now, get } = this.locked;
    const merged = readMerged(run.outsideId!, reported);
    const timeoutAt =
      beganAt(merged) + (this.dashboard.timeout ?? DEFAULT_TIMEOUT);
    // A run that was given up comes back only with its own final report.
    const givenUpAt =
      run.failure?.class === 'lost' ? run.finishedAt! : Infinity;
    const fields = {
      ...toRunFields(
        merged,
        run,
        Math.min(timeoutAt, overtakenAt, givenUpAt),
        now,
      ),
      reported,
    };
    if (
      isEqual(
        JSON.parse(JSON.stringify(fields)),
        pick(run, Object.keys(fields)),
      )
    ) {
      return;
    }

    this.hasNews = true;
    const hadOutcome = run.finishedAt !== null || run.failure !== null;
    if (hadOutcome || fields.finishedAt !== null || fields.failure) {
      this.changed.add(run.id);
      this.revised ||=
        hadOutcome ||
        (await hasEndedSince(tx, get(run.dashboardId), fields.queuedAt! - 1));
    }

    const counted = fields.status === 'succeeded' && fields.rows !== null;
    const previous = counted
      ? await findRowsBefore(tx, get(run.dashboardId), fields.queuedAt!)
      : null;
    await updateRun(tx, run.id, {
      ...fields,
      rowDelta: previous === null ? null : fields.rows! - previous,
      ...(isFinal(fields.status!) &&
        fields.status !== run.status && {
          readWhileBroken: await this.hadUpstreamTrouble(fields.queuedAt!),
        }),
    });

    const added = (key: 'rows' | 'bytes'): number =>
      landed(fields, key) - landed(run, key);
    if (added('rows') || added('bytes')) {
      await addUsage(this.locked, [
        {
          dashboardId: run.dashboardId,
          rows: added('rows'),
          bytes: added('bytes'),
        },
      ]);
    }
    this.recounted ||= counted && fields.rows !== run.rows;
    context.changes.emitOnCommit(tx, 'changed');
    if (isFinal(fields.status!) && !isFinal(run.status)) {
      context.changes.emitOnCommit(tx, 'runEnded', {
        status: fields.status!,
        source: run.source,
      });
    }
  }
}
