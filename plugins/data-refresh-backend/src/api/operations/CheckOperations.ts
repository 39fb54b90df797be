import { ConflictError } from '@backstage/errors';
import type {
  CheckList,
  CheckProposals,
} from 'backstage-plugin-data-refresh-common';
import type { Caller } from '../access/Caller';
import { recordActivity } from '../../platform/activity';
import type { Listed } from '../../verdict/board/BoardView';
import { isDeclared, getChecks } from '../../refresh/checks/CheckRecord';
import { coverageOf } from '../../refresh/checks/coverage';
import {
  presentProposals,
  profileSql,
  proposalsFor,
} from '../../refresh/checks/proposeChecks';
import { requestChecks } from '../../refresh/checks/updateChecks';
import type { Context } from '../../platform/Context';
import { getListed } from '../../verdict/dashboards/selectListed';
import { toCheckResult } from '../reads/toCheckResult';
import type { JobTools } from '../../refresh/runner/Work';
import { getRuns } from '../../refresh/runs/RunRecord';
import { mayInherit } from '../../query/sources/mayInherit';
import { sourceOver } from '../../query/sources/tables/sourceOver';
import { reconcileOne } from '../../verdict/status/reconcile';
import { hasCome } from '../../platform/time';
import { askOfData } from './askOfData';
import { requireDashboard, requireData } from './authorize';

/** Reads, runs and proposes checks. */
export class CheckOperations {
  constructor(
    private readonly context: Context,
    private readonly tools: JobTools,
  ) {}

  async list(caller: Caller, entityRef: string): Promise<CheckList> {
    const listed = await requireDashboard(
      this.context.db,
      caller,
      entityRef,
      'see',
    );
    return this.present(caller, listed);
  }

  run(caller: Caller, entityRef: string): Promise<CheckList> {
    const { context } = this;
    const meta = { actionType: 'check', entityRef };
    return caller.audited(
      { eventId: 'run-mutate', severityLevel: 'medium', meta },
      async () => {
        const { status } = await requireDashboard(
          context.db,
          caller,
          entityRef,
          'run',
        );
        const { dashboardId, invalid, state } = status;
        if (invalid || state === 'archived') {
          throw new ConflictError(
            `The checks of ${entityRef} do not run while it is ${invalid ? 'invalid' : state}.`,
          );
        }
        await reconcileOne(context, dashboardId, locked =>
          requestChecks(locked, dashboardId),
        );
        await recordActivity(context.db, context.clock(), {
          kind: 'run',
          dashboardId,
          actor: caller.ref,
          text: 'Ran the checks.',
        });
        const [listed] = await getListed(context.db, [dashboardId]);
        return this.present(caller, listed);
      },
    );
  }

  async propose(caller: Caller, entityRef: string): Promise<CheckProposals> {
    const { clock, settings, sources } = this.context;
    const { engine, scratch, snapshots } = this.tools;
    const { run } = await requireData(this.context, caller, entityRef);
    const timezone = sources.get(run.source)?.timezone ?? settings.timezone;

    return scratch.use(async directory => {
      const datasets = await snapshots.fetchRun(run.id, directory);
      const profiles = await askOfData(
        engine,
        directory,
        sourceOver(run.source, datasets, timezone),
        datasets.map(profileSql),
        1,
      );
      return presentProposals(
        datasets.flatMap((dataset, index) =>
          proposalsFor(dataset, profiles[index].rows[0], {
            now: clock(),
            timezone,
          }),
        ),
      );
    });
  }

  private async present(
    caller: Caller,
    { dashboard, status }: Listed,
  ): Promise<CheckList> {
    const { db, clock, sources } = this.context;
    // The checks of an earlier definition may be another file's, with its evidence.
    const stored = status.invalid ? [] : await getChecks(db, [dashboard.id]);
    const checks = stored.filter(
      check => check.location === dashboard.location,
    );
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
        readable ? await this.tools.snapshots.ofRun(db, served.id) : [],
      ),
    };
  }
}
