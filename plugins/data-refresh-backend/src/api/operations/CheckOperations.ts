import {
  ConflictError,
  NotAllowedError,
  NotFoundError,
} from '@backstage/errors';
import {
  runsOnRequest,
  type CheckList,
  type CheckProposals,
  type CheckSeries,
} from 'backstage-plugin-data-refresh-common/internal';
import { hasCome } from '../../platform/time';
import { mayInherit } from '../../query/sources/Source';
import { sourceOver } from '../../query/sources/tables/sourceOver';
import {
  getChecks,
  isDeclared,
  isMonitor,
  type CheckRecord,
} from '../../refresh/checks/CheckRecord';
import { coverageOf } from '../../refresh/checks/coverage';
import {
  presentProposals,
  profileSql,
  proposalsFor,
} from '../../refresh/checks/proposeChecks';
import { requestChecks } from '../../refresh/checks/updateChecks';
import { chartMonitor } from '../../refresh/monitors/chartMonitor';
import { markNormal } from '../../refresh/monitors/markNormal';
import { getLearned, subjectKey } from '../../refresh/monitors/records';
import { getLapses } from '../../refresh/plans/planState';
import type { JobTools } from '../../refresh/runner/Work';
import { enqueueRuns } from '../../refresh/runs/enqueueRuns';
import { recentRowCounts } from '../../refresh/runs/recentRowCounts';
import { getRuns } from '../../refresh/runs/RunRecord';
import { getSnapshots } from '../../refresh/snapshots/Snapshot';
import type { SourceContext } from '../../refresh/SourceContext';
import { findListed, type Listed } from '../../verdict/dashboards/findListed';
import { reconcileOne } from '../../verdict/status/reconcile';
import { requireData } from '../access/authorize';
import type { Caller } from '../access/Caller';
import { toCheckResult } from '../reads/toCheckResult';
import { askOfData } from './askOfData';

/** Reads, runs and proposes checks. */
export class CheckOperations {
  constructor(
    private readonly context: SourceContext,
    private readonly tools: JobTools,
  ) {}

  async list(caller: Caller, entityRef: string): Promise<CheckList> {
    const listed = await caller.require(entityRef);
    return this.present(caller, listed);
  }

  run(caller: Caller, entityRef: string): Promise<CheckList> {
    const { context } = this;
    const meta = { actionType: 'check', entityRef };
    return caller.audited('run-mutate', meta, async () => {
      const { status } = await caller.require(entityRef, 'run');
      const { dashboardId, invalid, state } = status;
      if (invalid || state === 'archived') {
        throw new ConflictError(
          `The checks of ${entityRef} do not run while it is ${invalid ? 'invalid' : state}.`,
        );
      }
      const checks = await getChecks(context.db, [dashboardId]);
      if (
        !checks.some(({ definition }) => runsOnRequest(definition.rule.kind))
      ) {
        throw new ConflictError(
          `${entityRef} has no check that the portal can run. Tests that another tool reports run in that tool.`,
        );
      }
      await reconcileOne(context, dashboardId, locked =>
        requestChecks(locked, [dashboardId]),
      );
      await caller.record({
        kind: 'run',
        dashboardId,
        text: 'Ran the checks.',
      });
      const [listed] = await findListed(context.db, { id: dashboardId });
      return this.present(caller, listed);
    });
  }

  async series(
    caller: Caller,
    entityRef: string,
    name: string,
  ): Promise<CheckSeries> {
    const listed = await caller.require(entityRef);
    const { dashboard } = listed;
    const check = (await this.checksOf(listed)).find(
      each => each.name === name,
    );
    if (!check) {
      throw new NotFoundError(`${entityRef} has no check named "${name}".`);
    }
    const { definition, result } = check;
    const [learned] = isMonitor(definition)
      ? await getLearned(
          this.context.db,
          [dashboard.id],
          subjectKey(definition),
        )
      : [];
    const [grant] = await caller.grantsOn([dashboard]);
    if (!grant.mayRead((learned ?? result?.chart ?? result)?.origins ?? [])) {
      throw new NotAllowedError(
        `Measured values are data, and you may not read the data of ${entityRef}.`,
      );
    }
    return {
      items:
        learned && isMonitor(definition)
          ? chartMonitor(learned, definition.rule.monitor)
          : (result?.chart?.items ?? []),
    };
  }

  markNormal(
    caller: Caller,
    entityRef: string,
    name: string,
  ): Promise<CheckList> {
    const { context } = this;
    const meta = { actionType: 'mark-normal', entityRef, check: name };
    return caller.audited('run-mutate', meta, async () => {
      const { status } = await caller.require(entityRef, 'manage');
      const { dashboardId, plan } = status;
      const isLapsed = (await getLapses(context, context.clock())).has(plan);
      await reconcileOne(context, dashboardId, async locked => {
        const { releasesData } = await markNormal(locked, dashboardId, name);
        const { invalid, removedAt, activeRunId } = locked.get(dashboardId);
        const mayRun =
          !isLapsed && !invalid && removedAt === null && activeRunId === null;
        if (releasesData && mayRun) {
          const trigger = caller.kind === 'user' ? 'on_demand' : 'api';
          await enqueueRuns(locked, [
            { dashboardId, trigger, startedBy: caller.ref },
          ]);
        }
      });
      await caller.record({
        kind: 'incident',
        dashboardId,
        text: `Marked the failure of "${name}" as normal.`,
      });
      const [listed] = await findListed(context.db, { id: dashboardId });
      return this.present(caller, listed);
    });
  }

  async propose(caller: Caller, entityRef: string): Promise<CheckProposals> {
    const { db, clock, settings, sources } = this.context;
    const { engine, scratch, snapshots } = this.tools;
    const { run } = await requireData(this.context, caller, entityRef);
    const timezone = sources.get(run.source)?.timezone ?? settings.timezone;
    const rowCountsOf = await recentRowCounts(db, run);

    return scratch.use(async directory => {
      const datasets = await snapshots.fetchRun(run.id, directory);
      const profiles = await askOfData(
        engine,
        directory,
        sourceOver(run.source, datasets, timezone),
        datasets.map(profileSql),
      );
      return presentProposals(
        datasets.flatMap((dataset, index) =>
          proposalsFor(dataset, profiles[index], {
            now: clock(),
            timezone,
            rowCounts: rowCountsOf(dataset.dataset),
          }),
        ),
      );
    });
  }

  private async checksOf({
    dashboard,
    status,
  }: Listed): Promise<CheckRecord[]> {
    // The checks of an earlier definition may be another file's, with its evidence.
    const stored = status.invalid
      ? []
      : await getChecks(this.context.db, [dashboard.id]);
    return stored.filter(check => check.location === dashboard.location);
  }

  private async present(caller: Caller, listed: Listed): Promise<CheckList> {
    const { db, clock, sources } = this.context;
    const { dashboard, status } = listed;
    const checks = await this.checksOf(listed);
    const [grant] = await caller.grantsOn([dashboard]);
    const [served] = await getRuns(db, [status.servedRunId]);
    const readable =
      served &&
      grant.mayRead([served]) &&
      mayInherit(dashboard, served, sources);
    const now = clock();

    return {
      items: checks.map(check => toCheckResult(check, status, grant, now)),
      pageInfo: {},
      inProgress:
        status.checkRunId !== null || hasCome(status.nextCheckAt, now),
      coverage: coverageOf(
        checks.map(check => check.definition).filter(isDeclared),
        readable ? await getSnapshots(db, [served.id]) : [],
      ),
    };
  }
}
