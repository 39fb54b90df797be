import { ConflictError } from '@backstage/errors';
import {
  PUSH,
  type Receipt,
  type StatusCheck,
} from 'backstage-plugin-data-refresh-common/internal';
import type { RunReport } from 'backstage-plugin-data-refresh-node';
import { noteReportedTables } from '../../catalog/tables/reportedTables';
import { parseArtifact } from '../../external/formats/dbt/parseArtifact';
import {
  readLineageEvent,
  type JobReport,
} from '../../external/formats/lineage/readLineageEvent';
import { readDbtReports } from '../../external/push/dbtReports';
import { readPing, statusOfPing, type Ping } from '../../external/push/ping';
import {
  kindOfReport,
  kindOfStatus,
  ReportQuota,
  type ReportKind,
} from '../../external/push/ReportQuota';
import {
  applyReports,
  changeOutside,
} from '../../external/reports/applyReports';

import type { Report } from '../../external/reports/Report';
import { waitFor } from '../../external/watch/waitFor';
import { getRuns } from '../../refresh/runs/RunRecord';
import type { SourceContext } from '../../refresh/SourceContext';
import type { Board } from '../../verdict/board/Board';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import { findListed } from '../../verdict/dashboards/findListed';
import { askNow } from '../../verdict/status/askNow';
import {
  reconcileOne,
  type LockedStatuses,
} from '../../verdict/status/reconcile';
import { SWITCHED_OFF } from '../../verdict/status/sentences';
import { isSwitchedOff } from '../../verdict/status/verdict';
import { canSee, type Caller } from '../access/Caller';
import type { Presenter } from './Presenter';

/** Takes in what other tools report, and asks those that we watch. */
export class OutsideOperations {
  private readonly quota: ReportQuota;

  constructor(
    private readonly context: SourceContext,
    private readonly board: Board,
    private readonly presenter: Presenter,
  ) {
    this.quota = new ReportQuota(context.clock);
  }

  report(caller: Caller, entityRef: string, run: RunReport): Promise<Receipt> {
    return this.receive(caller, entityRef, kindOfReport({ run }), async () => [
      { run },
    ]);
  }

  ping(caller: Caller, ping: Ping): Promise<Receipt> {
    return this.receive(
      caller,
      caller.key!.entityRef,
      kindOfStatus(statusOfPing(ping.action)),
      async ({ tx, get, now }, { id }) => [
        { run: await readPing(tx, get(id), ping, now), at: now },
      ],
    );
  }

  dbt(caller: Caller, entityRef: string, artifact: unknown): Promise<Receipt> {
    return this.receive(caller, entityRef, 'ending', (locked, dashboard) =>
      readDbtReports(locked, dashboard, parseArtifact(artifact)),
    );
  }

  /** An event about a job that no dashboard of the caller's follows is accepted, and ignored. */
  async lineage(caller: Caller, event: unknown): Promise<void> {
    for (const each of readLineageEvent(event)) {
      await this.receiveForJob(caller, each);
    }
  }

  async checkStatus(caller: Caller, entityRef: string): Promise<StatusCheck> {
    const { db, clock } = this.context;
    const { status: before } = await caller.require(entityRef, 'run');
    const { dashboardId } = before;
    if (before.pollAt === null) {
      throw new ConflictError(
        `${entityRef} is not being watched in another tool.`,
      );
    }
    const askedAt = clock();
    await reconcileOne(this.context, dashboardId, async locked =>
      askNow(locked, dashboardId, { inFull: true }),
    );
    const status = await waitFor(async () => {
      const [listed] = await findListed(db, { id: dashboardId });
      return (listed?.status.pollAt ?? Infinity) > askedAt
        ? (listed?.status ?? before)
        : undefined;
    });

    const { activeRunId, lastRunId, watch } = status ?? before;
    const [run = null] = await this.presenter.runs(
      caller,
      await getRuns(db, [activeRunId ?? lastRunId]),
    );
    if (!status || watch?.silence) {
      return {
        answered: false,
        message:
          `The tool did not answer. ${watch?.silence?.reason ?? ''}`.trim(),
        run,
      };
    }
    const state = run?.finishedAt ? run.status : `is still ${run?.status}`;
    const answer = run
      ? `The tool answered: run ${run.number} ${state.replace('cancelled', 'was cancelled')}.`
      : 'The tool answered, and lists no run.';
    return {
      answered: true,
      message: isSwitchedOff(status) ? `${answer} ${SWITCHED_OFF}` : answer,
      run,
    };
  }

  private async receiveForJob(
    caller: Caller,
    { job, report, tables }: JobReport,
  ): Promise<void> {
    const view = await this.board.read();
    const missing = view
      .missing()
      .filter(
        ({ dashboard }) =>
          !dashboard.setAside &&
          (!caller.key || canSee(caller, dashboard.entityRef)),
      );
    const matching = [
      ...view.in(caller.key ? caller.visible : 'all'),
      ...missing,
    ].filter(
      ({ dashboard: { target }, status }) =>
        status.kind === 'pushed' &&
        target?.namespace === job.namespace &&
        target?.job === job.name,
    );
    const grants = await caller.grantsOn(
      matching.map(({ dashboard }) => dashboard),
    );
    for (const [index, listed] of matching.entries()) {
      if (
        grants[index].run &&
        (caller.kind === 'service' ||
          canSee(caller, listed.dashboard.entityRef))
      ) {
        await this.receive(
          caller,
          listed.dashboard.entityRef,
          kindOfReport(report),
          async ({ tx, now }, dashboard) => {
            // Outputs reach all of an owner's dashboards, which is more than an operator of one may touch.
            const writes =
              caller.kind === 'service' || grants[index].manage
                ? tables.writes
                : [];
            await noteReportedTables(tx, dashboard, {
              ...tables,
              writes,
              at: Math.min(tables.at, now),
            });
            return [report];
          },
        );
      }
    }
  }

  private async receive(
    caller: Caller,
    entityRef: string,
    reportKind: ReportKind,
    read: (
      locked: LockedStatuses,
      dashboard: DashboardRecord,
    ) => Promise<Report[]>,
  ): Promise<Receipt> {
    const { id } = (await caller.require(entityRef, 'report')).dashboard;
    this.quota.spend(id, reportKind);
    return caller.audited('run-report', { entityRef }, () =>
      changeOutside(this.context, id, async (locked, declared) => {
        // The last valid definition counts, so that a mistake in this one loses no failure.
        if (locked.get(id).kind !== 'pushed') {
          throw new ConflictError(
            `${entityRef} takes no reports. That needs a valid definition with source: push.`,
          );
        }
        const dashboard = { ...declared, source: PUSH };
        const reports = await read(locked, dashboard);
        const [report] = reports;
        const runs = await applyReports(locked, dashboard, reports);
        return {
          runId: report.run ? String(runs[0].id) : null,
          checks: report.checks?.length ?? 0,
          note: report.note,
        };
      }),
    );
  }
}
