import { ConflictError } from '@backstage/errors';
import type {
  DashboardRunsQuery,
  Page,
  Run,
  RunsQuery,
  StartRunBody,
} from 'backstage-plugin-data-refresh-common';
import { recordOnOpenIncidents } from '../../alerting/incidents/events';
import type { Context } from '../../platform/Context';
import { getLapses } from '../../refresh/plans/planState';
import { cancelRun } from '../../refresh/runs/closeRun';
import { enqueueRuns } from '../../refresh/runs/enqueueRuns';
import { findHistory } from '../../refresh/runs/findRuns';
import {
  getRuns,
  lockRuns,
  type RunRecord,
} from '../../refresh/runs/RunRecord';
import type { Board } from '../../verdict/board/Board';
import { reconcileOne } from '../../verdict/status/reconcile';
import { requireRun } from '../access/authorize';
import type { Caller } from '../access/Caller';
import { pageBelow } from '../reads/cursor';
import type { Presenter } from './Presenter';
import { resolveScope } from './scope';

const PAGE_SIZE = 100;

function refusePushed({ kind }: Pick<RunRecord, 'kind'>): void {
  if (kind === 'pushed') {
    throw new ConflictError(
      'Its job reports to the portal, which can neither start nor stop it.',
    );
  }
}

/** Reads, starts and cancels runs. */
export class RunOperations {
  constructor(
    private readonly context: Context,
    private readonly board: Board,
    private readonly presenter: Presenter,
    private readonly onQueued: () => void,
  ) {}

  async list(caller: Caller, query: RunsQuery): Promise<Page<Run>> {
    const { scope } = await resolveScope(caller, query.entity);
    const ids =
      scope === 'all'
        ? scope
        : (await this.board.read()).in(scope).map(each => each.dashboard.id);
    return this.page(caller, ids, query);
  }

  async listOf(
    caller: Caller,
    entityRef: string,
    query: DashboardRunsQuery,
  ): Promise<Page<Run>> {
    const { dashboard } = await caller.require(entityRef);
    return this.page(caller, [dashboard.id], query);
  }

  async get(caller: Caller, id: string): Promise<Run> {
    const run = await requireRun(this.context.db, caller, id, 'see');
    return this.present(caller, run);
  }

  start(
    caller: Caller,
    entityRef: string,
    { waiveBlocking: waived }: StartRunBody,
  ): Promise<Run> {
    const meta = { actionType: waived ? 'waive' : 'start', entityRef };
    return this.mutate(caller, meta, async () => {
      const { status } = await caller.require(
        entityRef,
        waived ? 'manage' : 'run',
      );
      const { dashboardId } = status;
      const lapse = (await getLapses(this.context, this.context.clock())).get(
        status.plan,
      );
      if (lapse) {
        throw new ConflictError(`${entityRef} cannot run. ${lapse.reason}`);
      }

      const [run] = await reconcileOne(
        this.context,
        dashboardId,
        async locked => {
          const { invalid, removedAt, activeRunId, runCount } =
            locked.get(dashboardId);
          if (invalid || removedAt !== null) {
            throw new ConflictError(
              `${entityRef} cannot run until its definition is valid.`,
            );
          }
          refusePushed(locked.get(dashboardId));
          if (activeRunId !== null) {
            throw new ConflictError(
              `Run ${runCount} of ${entityRef} (id ${activeRunId}) is still in progress.`,
            );
          }
          await recordOnOpenIncidents(locked.tx, dashboardId, locked.now, {
            type: 'run',
            actor: caller.ref,
            text: `Started run ${runCount + 1}.`,
          });
          const trigger = caller.kind === 'user' ? 'on_demand' : 'api';
          return enqueueRuns(locked, [
            { dashboardId, trigger, startedBy: caller.ref, waived },
          ]);
        },
      );
      this.onQueued();
      return run;
    });
  }

  cancel(caller: Caller, id: string): Promise<Run> {
    return this.mutate(
      caller,
      { actionType: 'cancel', runId: id },
      async () => {
        const found = await requireRun(this.context.db, caller, id, 'run');
        const [cancelled] = await reconcileOne(
          this.context,
          found.dashboardId,
          async locked => {
            const [run] = await lockRuns(locked.tx, [found.id]);
            if (run.finishedAt !== null) {
              throw new ConflictError(
                `Run ${run.number} has already ended: ${run.status}.`,
              );
            }
            refusePushed(run);
            await cancelRun(locked, run);
            return getRuns(locked.tx, [run.id]);
          },
        );
        return cancelled;
      },
    );
  }

  private async page(
    caller: Caller,
    dashboardIds: 'all' | number[],
    { status, cursor, limit = PAGE_SIZE }: DashboardRunsQuery,
  ): Promise<Page<Run>> {
    const page = await pageBelow({ cursor, limit }, range =>
      findHistory(this.context.db, dashboardIds, { ...range, status }),
    );
    return { ...page, items: await this.presenter.runs(caller, page.items) };
  }

  private async mutate(
    caller: Caller,
    meta: Record<string, string>,
    action: () => Promise<RunRecord>,
  ): Promise<Run> {
    const run = await caller.audited('run-mutate', meta, action);
    const text = `${meta.actionType === 'cancel' ? 'Cancelled' : 'Started'} run ${run.number}${run.waived ? ', with blocking checks waived' : ''}.`;
    await caller.record({
      kind: 'run',
      dashboardId: run.dashboardId,
      text,
    });
    return this.present(caller, run);
  }

  private async present(caller: Caller, record: RunRecord): Promise<Run> {
    const [run] = await this.presenter.runs(caller, [record]);
    return run;
  }
}
