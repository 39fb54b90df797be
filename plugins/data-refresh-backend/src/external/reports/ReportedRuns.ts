import type { RunReport } from 'backstage-plugin-data-refresh-node';
import { isEqual, isMatch, pick } from 'lodash';
import { recordFindings } from '../../refresh/checks/updateChecks';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import { anyOf } from '../../platform/database/dialect';
import type { Row } from '../../platform/database/Table';
import {
  runsTable,
  updateRun,
  type RunRecord,
} from '../../refresh/runs/RunRecord';
import { slotAfter } from '../../verdict/status/deadlines';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import { DAY, HOUR } from '../../platform/time';
import { findCauses } from '../../verdict/upstream/assess';
import { judgeCount } from './judgeCount';
import { isFinal, mergeReport, readMerged } from './mergeReport';
import { fetchRuns, selectOutside, summarise } from './outsideRuns';
import { beganAt, toRunFields } from './toRunFields';

const DEFAULT_TIMEOUT = DAY;
/** A failure older than this when we first hear of the dashboard is history, and no news. */
const LONG_OVER = HOUR;

/** One dashboard's runs in another tool, as one transaction changes them. */
export class ReportedRuns {
  private readonly moved = { rows: 0, bytes: 0 };
  private runCount: number;
  /** A good run's row count has changed. */
  private recounted = false;
  private known = new Map<string | null, RunRecord>();
  /** Whether any report has changed a run, or is of one that is still open. */
  hasNews = false;

  constructor(
    private readonly locked: LockedStatuses,
    private readonly dashboard: DashboardRecord,
  ) {
    this.runCount = locked.get(dashboard.id).runCount;
  }

  /** Reads the runs that some reports are about, before they are added. */
  async load(outsideIds: string[]): Promise<void> {
    const { tx, get } = this.locked;
    const runs =
      outsideIds.length > 0
        ? await fetchRuns(
            selectOutside(tx, get(this.dashboard.id)).where(
              anyOf(tx, 'outside_id', outsideIds),
            ),
          )
        : [];
    this.known = new Map(runs.map(run => [run.outsideId, run]));
  }

  /** Resolves to the id that the run has here. */
  async add(report: RunReport, at: number | undefined): Promise<number> {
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
    for (const run of await fetchRuns(
      selectOutside(tx, before).whereIn('status', ['queued', 'running']),
    )) {
      // A pushed job that dies says nothing, so the end of a newer run is the sign.
      const newer = selectOutside(tx, before)
        .where('queued_at', '>', run.queuedAt)
        .whereNotNull('finished_at');
      const overtaken = before.kind === 'pushed' && (await newer.first('id'));
      await this.store(run, run.reported!, overtaken ? now : Infinity);
    }

    const { facts, deciding } = await summarise(tx, before);
    const good =
      facts.lastSuccessAt !== before.lastSuccessAt ||
      facts.servedRunId !== before.servedRunId;
    const decided = good || facts.failedRunId !== before.failedRunId;
    const after = {
      ...facts,
      runCount: this.runCount,
      rowsMoved: before.rowsMoved + this.moved.rows,
      bytesMoved: before.bytesMoved + this.moved.bytes,
      readWhileBroken: good
        ? facts.servedRunId !== null &&
          (await findCauses(tx, [dashboard.id], now))[0].length > 0
        : before.readWhileBroken,
      watchedUntil: decided ? this.quietUntil(deciding) : before.watchedUntil,
    };
    if (!isMatch(before, after)) {
      locked.record(dashboard.id, { type: 'reported', facts: after });
    }
    if (decided || this.recounted) {
      // The checks that go with a run are queued too.
      const results =
        good || this.recounted ? await judgeCount(locked, dashboard.id) : [];
      const fate = results.length > 0 || good ? 'published' : 'unpublished';
      await recordFindings(locked, [
        { dashboardId: dashboard.id, results, fate },
      ]);
    }
  }

  /** A person who started it is watching, and an old failure is no news: until the next slot. */
  private quietUntil(run: RunRecord | undefined): number | null {
    const { now, get } = this.locked;
    const status = get(this.dashboard.id);
    const imported =
      status.watch?.answeredAt === null &&
      now - (run?.finishedAt ?? now) > LONG_OVER;
    return imported || run?.trigger === 'on_demand'
      ? Math.min(slotAfter(status, now) ?? Infinity, now + DAY)
      : null;
  }

  private async create(outsideId: string): Promise<RunRecord> {
    const { tx, now, get } = this.locked;
    const { id: dashboardId, source, location } = this.dashboard;
    const { kind, version } = get(dashboardId);
    const [row]: Row[] = await tx('runs')
      .insert(
        runsTable.toRow({
          dashboardId,
          kind,
          outsideId,
          location,
          source: source!,
          version: version!,
          number: ++this.runCount,
          purpose: 'refresh',
          trigger: 'external',
          status: 'queued',
          counting: 'landed',
          queuedAt: now,
          priority: 0,
          attempt: 1,
          cancelRequested: false,
          waived: false,
          restricted: false,
          stages: [],
          streams: [],
          samples: [],
          warnings: [],
        }),
      )
      .returning('*');
    return runsTable.fromRow(row);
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
    // Only its own final report brings back a run that was given up.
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
    const earlier = selectOutside(tx, get(run.dashboardId))
      .where({ status: 'succeeded' })
      .whereNotNull('rows')
      .where('queued_at', '<', fields.queuedAt!);
    const counted = fields.status === 'succeeded' && fields.rows !== null;
    const [previous]: string[] = counted
      ? await earlier.orderBy('queued_at', 'desc').limit(1).pluck('rows')
      : [];
    await updateRun(tx, run.id, {
      ...fields,
      rowDelta: previous === undefined ? null : fields.rows! - Number(previous),
    });

    for (const key of ['rows', 'bytes'] as const) {
      const movedBy = (of: Partial<RunRecord>): number =>
        of.status === 'succeeded' ? (of[key] ?? 0) : 0;
      this.moved[key] += movedBy(fields) - movedBy(run);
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
