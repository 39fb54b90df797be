import { isEqual, isMatch, pick } from 'lodash';
import { DAY } from '../../platform/time';
import { newRun } from '../../refresh/runs/enqueueRuns';
import { failureOf } from '../../refresh/runs/failures';
import {
  countFailedSince,
  findRecentRuns,
  findRowsBefore,
  oldestFirst,
} from '../../refresh/runs/outsideRuns';
import { updateRun, type RunRecord } from '../../refresh/runs/RunRecord';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import type { Status } from '../../verdict/status/Status';
import type {
  EndedRun,
  ReportedHistory,
} from '../../verdict/status/StatusEvent';
import type { Endings } from './Endings';
import { isExplained } from './isExplained';
import {
  isFinal,
  mergeReport,
  readMerged,
  withoutFutureTimes,
} from './mergeReport';
import type { BuildFacts, ReportedRun } from './Report';
import { standingOf, worstPartsOf } from './standing';
import { beganAt, toRunFields } from './toRunFields';

const DEFAULT_TIMEOUT = DAY;

/** How far back runs are read again, when one comes late or is corrected. */
const REREAD = 100;

function hasOutcome({ finishedAt, failure }: RunRecord): boolean {
  return finishedAt !== null || failure !== null;
}

function isCounted({ status, rows }: RunRecord): boolean {
  return status === 'succeeded' && rows !== null;
}

function asEnded(run?: RunRecord): EndedRun | undefined {
  return (
    run && { ...run, startedAt: run.queuedAt, finishedAt: run.finishedAt! }
  );
}

/**
 * One dashboard's runs in another tool, as one transaction changes them in
 * memory. `applyDeliveries` reads and writes them, for many dashboards at once.
 */
export class ReportedRuns {
  private runCount: number;
  private readonly recoveredAt: number | null;
  private readonly runs = new Map<string | null, RunRecord>();
  /** The runs that have changed, each with what it was before. */
  readonly changed = new Map<RunRecord, RunRecord>();
  /** The fields that are yet to be stored. */
  readonly unsaved = new Map<RunRecord, Partial<RunRecord>>();

  constructor(
    private readonly locked: LockedStatuses,
    readonly dashboard: DashboardRecord,
    readonly endings: Endings,
    readonly build?: BuildFacts,
  ) {
    this.runCount = this.status.runCount;
    this.recoveredAt = this.status.recoveredAt;
  }

  get status(): Status {
    return this.locked.get(this.dashboard.id);
  }

  /** Takes in a stored run, unless it is here already. */
  remember(run: RunRecord): RunRecord {
    const known = this.runs.get(run.outsideId) ?? run;
    this.runs.set(run.outsideId, known);
    return known;
  }

  add(report: ReportedRun, at: number | undefined): RunRecord {
    const { dashboardId, kind, version } = this.status;
    const { now } = this.locked;
    const run =
      this.runs.get(report.id) ??
      this.remember(
        newRun({
          dashboardId,
          kind,
          outsideId: report.id,
          location: this.dashboard.location,
          source: this.dashboard.source!,
          version: version!,
          number: ++this.runCount,
          trigger: 'external',
          queuedAt: now,
          decides: true,
        }),
      );
    const rank = kind === 'watched' ? 'current' : (at ?? 0);
    this.store(
      run,
      mergeReport(withoutFutureTimes(run, now), report, rank, now),
    );
    return run;
  }

  /** A pushed job that dies sends no report, so its run counts as lost once a newer run has ended. */
  closeLost(): void {
    const runs = oldestFirst(this.runs.values());
    let lastEnded = -Infinity;
    for (const run of runs.reverse()) {
      if (run.finishedAt === null) {
        const isOvertaken =
          this.status.kind === 'pushed' && lastEnded > run.queuedAt;
        this.store(
          run,
          withoutFutureTimes(run, this.locked.now),
          isOvertaken ? this.locked.now : Infinity,
        );
      }
      if (run.finishedAt !== null) {
        lastEnded = Math.max(lastEnded, run.queuedAt);
      }
    }
  }

  /** Compares each changed run's row count with that of the good run before it. */
  async compareCounts(): Promise<void> {
    const counted = oldestFirst(this.runs.values()).filter(isCounted);
    const { lastGoodRunId } = this.status;
    for (const run of this.changed.keys()) {
      let rows = null;
      if (isCounted(run)) {
        const previous = counted.findLast(each => each.queuedAt < run.queuedAt);
        if (
          previous &&
          (previous.id === undefined || previous.id === lastGoodRunId)
        ) {
          rows = previous.rows;
        } else if (lastGoodRunId !== null) {
          rows = await findRowsBefore(
            this.locked.tx,
            this.status,
            run.queuedAt,
          );
        }
      }
      this.set(run, { rowDelta: rows === null ? null : run.rows! - rows });
    }
  }

  /** Whether a good run's row count has changed. */
  get isRecounted(): boolean {
    return [...this.changed].some(
      ([run, before]) => isCounted(run) && run.rows !== before.rows,
    );
  }

  get served(): RunRecord | undefined {
    const { servedRunId } = this.status;
    return [...this.runs.values()].find(run => run.id === servedRunId);
  }

  /** The runs that are to be held against upstream trouble: those that have just ended, or that a build puts in doubt or may clear. */
  get toTrace(): RunRecord[] {
    const { build, served, status } = this;
    const ended = [...this.changed].flatMap(([run, before]) =>
      isFinal(run.status) && run.status !== before.status ? run : [],
    );
    if (build?.holdsNoData) {
      return [];
    }
    return build && served && (build.readBadRows || status.readWhileBroken)
      ? [...ended, served]
      : ended;
  }

  /** Trouble that was over before the dashboard was first seen does not count against an imported run. */
  noteUpstreamTrouble(run: RunRecord, lastTroubleAt: number): void {
    const since = Math.max(run.queuedAt, this.status.firstSeenAt);
    this.set(run, { readWhileBroken: lastTroubleAt > since });
  }

  /** Dates the end of its trouble, and of the trouble of upstreams that it has lost, by its build. */
  backdate(): void {
    const { build, status } = this;
    if (!build) {
      return;
    }
    const { dashboardId, recoveredAt, unlinkedTroubleAt } = status;
    const facts = {
      recoveredAt:
        recoveredAt === this.recoveredAt
          ? recoveredAt
          : Math.min(recoveredAt!, build.soundSince),
      unlinkedTroubleAt:
        unlinkedTroubleAt && Math.min(unlinkedTroubleAt, build.rewiredAt),
    };
    if (!isMatch(status, facts)) {
      this.locked.record(dashboardId, { type: 'backdated', facts });
    }
  }

  /** How the runs stand. The changed ones must have been stored. */
  async judge(): Promise<ReportedHistory> {
    const { tx } = this.locked;
    const runs = await this.findDeciding();
    const standing = standingOf(this.dashboard, runs, this.endings);
    const { needed, served, dataFrom, faults } = standing;
    runs.forEach(run => this.set(run, { decides: needed.has(run.id) }));

    const failedIds = new Set(faults.map(({ run }) => run.id));
    const failed = runs.filter(run => failedIds.has(run.id));
    // Such a run was good only because `target.models` then left out what failed in it.
    for (const run of failed.filter(each => !each.failure)) {
      const failure = failureOf('external', { source: run.source });
      await updateRun(tx, run.id, { status: 'failed', failure });
      Object.assign(run, { status: 'failed', failure });
    }

    const all = oldestFirst(this.runs.values());
    const ended = all.filter(run => run.finishedAt !== null);
    const history = {
      last: asEnded(ended.at(-1)),
      decisive: asEnded(ended.findLast(run => run.status !== 'cancelled')),
      good: asEnded(ended.findLast(run => run.status === 'succeeded')),
      active: all.findLast(run => run.finishedAt === null),
      served,
      readWhileBroken:
        !!ended.at(-1)?.reported?.skipped ||
        runs.some(run => run.readWhileBroken && dataFrom.includes(run.id)),
      worstParts: worstPartsOf(standing),
      runCount: this.runCount,
    };
    if (failed.length === 0) {
      return history;
    }
    const { count, since } = await countFailedSince(
      tx,
      this.status,
      Math.min(failed[0].queuedAt, served ? served.startedAt + 1 : 0),
    );
    const failedRunId = failed.at(-1)!.id;
    return {
      ...history,
      failing: { failedRunId, failures: count, failingSince: since },
      failureExplained: await isExplained(tx, this.dashboard, faults, failed),
    };
  }

  /** Runs that only add to the end of the history are judged with those that decided before. */
  private async findDeciding(): Promise<RunRecord[]> {
    const recent = this.isRevised()
      ? await findRecentRuns(this.locked.tx, this.status, REREAD)
      : [];
    return oldestFirst(
      new Set([
        ...recent.map(run => this.remember(run)),
        ...[...this.runs.values()].filter(
          run => run.decides || this.changed.has(run),
        ),
      ]),
    );
  }

  /** Whether a run has come late or been corrected, or the status does not say which was the last. */
  private isRevised(): boolean {
    const { runCount, lastRunId } = this.status;
    const last = [...this.runs.values()].find(run => run.id === lastRunId);
    return last
      ? [...this.changed].some(
          ([run, before]) =>
            hasOutcome(before) ||
            (hasOutcome(run) && run.queuedAt <= last.queuedAt),
        )
      : runCount > 0;
  }

  private set(run: RunRecord, fields: Partial<RunRecord>): void {
    if (!isEqual(fields, pick(run, Object.keys(fields)))) {
      this.unsaved.set(run, { ...this.unsaved.get(run), ...fields });
      Object.assign(run, fields);
    }
  }

  private store(
    run: RunRecord,
    reported: NonNullable<RunRecord['reported']>,
    overtakenAt = Infinity,
  ): void {
    const merged = readMerged(run.outsideId!, reported);
    const timeoutAt =
      beganAt(merged) + (this.dashboard.timeout ?? DEFAULT_TIMEOUT);
    // A run that was given up comes back only with its own final report.
    const givenUpAt =
      run.failure?.class === 'lost' ? run.finishedAt! : Infinity;
    const lostAt = Math.min(timeoutAt, overtakenAt, givenUpAt);
    const fields = toRunFields(merged, run, lostAt, this.locked.now);
    const before = { ...run };
    // As it would be read back, so that a repeat changes nothing.
    this.set(run, JSON.parse(JSON.stringify({ ...fields, reported })));
    if (this.unsaved.has(run) && !this.changed.has(run)) {
      this.changed.set(run, before);
    }
  }
}
