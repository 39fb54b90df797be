import { ConflictError, InputError } from '@backstage/errors';
import type {
  Dashboard,
  Incident,
  MuteBody,
  Page,
  PageQuery,
} from 'backstage-plugin-data-refresh-common';
import type { Caller } from '../access/Caller';
import { recordActivity } from '../../platform/activity';
import { formatTime } from '../../alerting/incidents/messages';
import { incidentsTable } from '../../alerting/incidents/IncidentRecord';
import { emitChange } from '../../alerting/incidents/reviewDashboard';
import type { Context } from '../../platform/Context';
import type { Row } from '../../platform/database/Table';
import { pageBelow } from '../reads/cursor';
import { findIncidents } from '../reads/findIncidents';
import { getListed } from '../../verdict/dashboards/selectListed';
import {
  reconcileOne,
  type LockedStatuses,
} from '../../verdict/status/reconcile';
import { DAY, toIso } from '../../platform/time';
import { requireDashboard } from './authorize';
import type { Presenter } from './Presenter';

const PAGE_SIZE = 20;
const LONGEST_MUTE = 90 * DAY;

/** Reads, acknowledges and mutes incidents. */
export class AlertOperations {
  constructor(
    private readonly context: Context,
    private readonly presenter: Presenter,
  ) {}

  async list(
    caller: Caller,
    entityRef: string,
    query: PageQuery,
  ): Promise<Page<Incident>> {
    const { db } = this.context;
    const { dashboard } = await requireDashboard(db, caller, entityRef, 'see');
    return pageBelow({ limit: PAGE_SIZE, ...query }, range =>
      findIncidents(db, dashboard.id, range),
    );
  }

  acknowledge(caller: Caller, entityRef: string): Promise<Dashboard> {
    return this.change(
      caller,
      entityRef,
      { actionType: 'acknowledge' },
      async (locked, id) => {
        const open = locked
          .tx('incidents')
          .where({ dashboard_id: id, closed_at: null });
        if (!(await open.clone().first('id'))) {
          throw new ConflictError(`${entityRef} has no open incident.`);
        }
        const rows: Row[] = await open
          .whereNull('acknowledged_at')
          .update({ acknowledged_at: locked.now, acknowledged_by: caller.ref })
          .returning('*');
        rows
          .map(incidentsTable.fromRow)
          .forEach(incident =>
            emitChange(locked, entityRef, 'acknowledged', incident),
          );
        return 'Acknowledged the incident.';
      },
    );
  }

  mute(caller: Caller, entityRef: string, body: MuteBody): Promise<Dashboard> {
    return this.change(
      caller,
      entityRef,
      { actionType: 'mute', ...body },
      async (locked, id) => {
        const until = Date.parse(body.until);
        if (until <= locked.now || until > locked.now + LONGEST_MUTE) {
          throw new InputError(
            'until: Expected a time within the next 90 days.',
          );
        }
        const mute = {
          until: toIso(until),
          reason: body.reason,
          by: caller.ref,
        };
        locked.record(id, { type: 'muted', mute });
        return `Muted alerts until ${formatTime(until, locked.context.settings)}: ${body.reason}`;
      },
    );
  }

  unmute(caller: Caller, entityRef: string): Promise<Dashboard> {
    return this.change(
      caller,
      entityRef,
      { actionType: 'unmute' },
      async (locked, id) => {
        locked.record(id, { type: 'muted', mute: null });
        return 'Ended the mute.';
      },
    );
  }

  /** `action` resolves to what the activity feed says of it. */
  private change(
    caller: Caller,
    entityRef: string,
    meta: Record<string, string>,
    action: (locked: LockedStatuses, dashboardId: number) => Promise<string>,
  ): Promise<Dashboard> {
    const { db, clock } = this.context;
    return caller.audited(
      {
        eventId: 'incident-mutate',
        severityLevel: 'medium',
        meta: { ...meta, entityRef },
      },
      async () => {
        const { id } = (await requireDashboard(db, caller, entityRef, 'run'))
          .dashboard;
        await reconcileOne(this.context, id, async locked => {
          const text = await action(locked, id);
          await recordActivity(locked.tx, locked.now, {
            kind: 'incident',
            dashboardId: id,
            actor: caller.ref,
            text,
          });
        });
        const [dashboard] = await this.presenter.dashboards(
          caller,
          await getListed(db, [id]),
          clock(),
        );
        return dashboard;
      },
    );
  }
}
