import { ConflictError, InputError } from '@backstage/errors';
import type {
  Dashboard,
  Incident,
  MuteBody,
  Page,
  PageQuery,
} from 'backstage-plugin-data-refresh-common';
import { recordOnOpenIncidents } from '../../alerting/incidents/events';
import { findIncidents } from '../../alerting/incidents/findIncidents';
import {
  ACKNOWLEDGED,
  acknowledgeIncidents,
} from '../../alerting/incidents/saveIncident';
import { recordActivity } from '../../platform/activity';
import type { Context } from '../../platform/Context';
import { DAY, formatTime, toIso } from '../../platform/time';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import {
  reconcileOne,
  type LockedStatuses,
} from '../../verdict/status/reconcile';
import type { Caller } from '../access/Caller';
import { pageBelow } from '../reads/cursor';
import type { Presenter } from './Presenter';

const PAGE_SIZE = 20;
const LONGEST_MUTE = 90 * DAY;

/** The end of a mute that begins now, if it may last so long. */
export function requireMuteEnd(given: string, now: number): number {
  const until = Date.parse(given);
  if (until <= now || until > now + LONGEST_MUTE) {
    throw new InputError('until: Expected a time within the next 90 days.');
  }
  return until;
}

/** Reads, acknowledges and mutes the incidents of one dashboard. */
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
    const { dashboard } = await caller.require(entityRef);
    return pageBelow({ limit: PAGE_SIZE, ...query }, range =>
      findIncidents(db, dashboard.id, range),
    );
  }

  acknowledge(caller: Caller, entityRef: string): Promise<Dashboard> {
    return this.change(
      caller,
      entityRef,
      { actionType: 'acknowledge' },
      async (locked, dashboard) => {
        if (!(await acknowledgeIncidents(locked, dashboard, caller.ref))) {
          throw new ConflictError(`${entityRef} has no open incident.`);
        }
        return ACKNOWLEDGED;
      },
    );
  }

  mute(caller: Caller, entityRef: string, body: MuteBody): Promise<Dashboard> {
    return this.change(
      caller,
      entityRef,
      { actionType: 'mute', ...body },
      async (locked, { id }) => {
        const until = requireMuteEnd(body.until, locked.now);
        const mute = {
          until: toIso(until),
          reason: body.reason,
          by: caller.ref,
        };
        locked.record(id, { type: 'muted', facts: { mute } });
        const text = `Muted alerts until ${formatTime(until, locked.context.settings)}: ${body.reason}`;
        await recordOnOpenIncidents(locked.tx, id, locked.now, {
          type: 'muted',
          actor: caller.ref,
          text,
        });
        return text;
      },
    );
  }

  unmute(caller: Caller, entityRef: string): Promise<Dashboard> {
    return this.change(
      caller,
      entityRef,
      { actionType: 'unmute' },
      async (locked, { id }) => {
        locked.record(id, { type: 'muted', facts: { mute: null } });
        const text = 'Ended the mute.';
        await recordOnOpenIncidents(locked.tx, id, locked.now, {
          type: 'unmuted',
          actor: caller.ref,
          text,
        });
        return text;
      },
    );
  }

  /** `action` resolves to what the activity feed says of it. */
  private change(
    caller: Caller,
    entityRef: string,
    meta: Record<string, string>,
    action: (
      locked: LockedStatuses,
      dashboard: DashboardRecord,
    ) => Promise<string>,
  ): Promise<Dashboard> {
    return caller.audited(
      'incident-mutate',
      { ...meta, entityRef },
      async () => {
        const { dashboard } = await caller.require(entityRef, 'run');
        const { id } = dashboard;
        await reconcileOne(this.context, id, async locked => {
          const text = await action(locked, dashboard);
          await recordActivity(locked.tx, locked.now, {
            kind: 'incident',
            dashboardId: id,
            actor: caller.ref,
            text,
          });
        });
        return this.presenter.dashboard(caller, id);
      },
    );
  }
}
