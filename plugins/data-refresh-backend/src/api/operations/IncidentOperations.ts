import type {
  IncidentDetail,
  IncidentsQuery,
  Page,
  QueuedIncident,
} from 'backstage-plugin-data-refresh-common/internal';
import { map, pick } from 'lodash';
import { summariseNotes } from '../../alerting/incidents/events';
import { toIncident } from '../../alerting/incidents/findIncidents';
import { findTimeline } from '../../alerting/incidents/findTimeline';
import type { IncidentRecord } from '../../alerting/incidents/records';
import type { Context } from '../../platform/Context';
import { toIso } from '../../platform/time';
import type { Board } from '../../verdict/board/Board';
import type { BoardView } from '../../verdict/board/BoardView';
import { tiersIn } from '../../verdict/board/tiers';
import { isInMaintenance, isMuted } from '../../verdict/status/deadlines';
import type { Caller } from '../access/Caller';
import { requireIncident } from '../access/requireIncident';
import { filterDashboards } from '../reads/filterDashboards';
import { pageOfClosed, pageOfOpen } from '../reads/incidentQueue';
import { isSeenBy } from '../reads/standings';
import { assigneeRefOf } from './assignees';
import { completeOwners, resolveScope } from './scope';

/** Reads the incidents of all the dashboards that a caller may see. */
export class IncidentOperations {
  constructor(
    private readonly context: Context,
    private readonly board: Board,
  ) {}

  async list(
    caller: Caller,
    query: IncidentsQuery,
  ): Promise<Page<QueuedIncident>> {
    const { state, search, tier, acknowledged } = query;
    const assignees = query.assignee?.map(each => assigneeRefOf(caller, each));
    const owner = completeOwners(query.owner);
    const { scope } = await resolveScope(caller, query.entity);
    const view = await this.board.read();

    const tierOf = tiersIn(view, caller.visible);
    const wanted = new Map(
      filterDashboards(view.in(scope), { owner, search })
        .filter(each => !tier || tier.includes(tierOf(each)))
        .map(each => [each.dashboard.id, tierOf(each)]),
    );
    const page = await (state === 'closed' ? pageOfClosed : pageOfOpen)(
      this.context.db,
      wanted,
      { assignees, acknowledged },
      query,
    );
    return { ...page, items: await this.present(caller, view, page.items) };
  }

  async get(caller: Caller, id: string): Promise<IncidentDetail> {
    const { incident } = await requireIncident(
      this.context.db,
      caller,
      id,
      'see',
    );
    return this.detail(caller, incident);
  }

  /** For an incident on which the caller has been authorised. */
  async detail(
    caller: Caller,
    incident: IncidentRecord,
  ): Promise<IncidentDetail> {
    const view = await this.board.read();
    const [[queued], timeline] = await Promise.all([
      this.present(caller, view, [incident]),
      findTimeline(this.context.db, incident, id => isSeenBy(view, caller, id)),
    ]);
    return { ...queued, timeline };
  }

  private async present(
    caller: Caller,
    view: BoardView,
    incidents: IncidentRecord[],
  ): Promise<QueuedIncident[]> {
    const tierOf = tiersIn(view, caller.visible);
    const assessed = incidents.map(({ dashboardId }) =>
      view.require(dashboardId),
    );
    const [grants, notes] = await Promise.all([
      caller.shown.grantsOn(map(assessed, 'dashboard')),
      summariseNotes(this.context.db, map(incidents, 'id')),
    ]);
    return incidents.map((incident, index) => {
      const { dashboard, status, verdict } = assessed[index];
      const { count = 0, last } = notes.get(incident.id) ?? {};
      return {
        ...toIncident(incident),
        ...pick(dashboard, 'entityRef', 'title', 'owner', 'runbook'),
        tier: tierOf({ dashboard }),
        kind: status.kind,
        verdict,
        mute: isMuted(status, view.now) ? status.mute : null,
        inMaintenance: isInMaintenance(status, view.now),
        notes: count,
        lastNote: last
          ? { at: toIso(last.at), actor: last.actor, text: last.text }
          : null,
        canAct: grants[index].run,
      };
    });
  }
}
