import type {
  Reliability,
  ReliabilityQuery,
  VerdictHistory,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Context } from '../../platform/Context';
import type { Board } from '../../verdict/board/Board';
import type { Caller } from '../access/Caller';
import { filterDashboards } from '../reads/filterDashboards';
import { buildReport } from '../reliability/buildReport';
import { periodOf } from '../reliability/periods';
import { readVerdictHistory } from '../reliability/readVerdictHistory';
import { completeOwners, resolveScope } from './scope';

/** Reads the history of verdicts. */
export class ReliabilityOperations {
  constructor(
    private readonly context: Context,
    private readonly board: Board,
  ) {}

  async report(caller: Caller, query: ReliabilityQuery): Promise<Reliability> {
    const { scope } = await resolveScope(caller, query.entity);
    const view = await this.board.read();
    return buildReport(this.context, {
      view,
      dashboards: filterDashboards(view.in(scope), {
        ...query,
        owner: completeOwners(query.owner),
      }),
      visible: caller.visible,
      period: periodOf(query, view.now, this.context.settings.timezone),
      limit: query.limit,
    });
  }

  async history(caller: Caller, entityRef: string): Promise<VerdictHistory> {
    const { dashboard } = await caller.require(entityRef);
    return readVerdictHistory(this.context, dashboard.id);
  }
}
