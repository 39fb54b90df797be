import {
  ConflictError,
  CustomErrorBase,
  NotFoundError,
} from '@backstage/errors';
import type {
  AssigneeBody,
  BulkBody,
  BulkResult,
  IncidentDetail,
  IncidentEvent,
  NoteBody,
} from 'backstage-plugin-data-refresh-common/internal';
import { groupBy, keyBy, map, sortBy, uniq } from 'lodash';
import type { AlertContext } from '../../alerting/AlertContext';
import {
  announceAssignment,
  type Assignee,
  type DashboardIncident,
} from '../../alerting/incidents/announceAssignment';
import {
  addNote,
  deleteNote,
  recordEvent,
  type NewEvent,
} from '../../alerting/incidents/events';
import { findIncidentRecords } from '../../alerting/incidents/findIncidents';
import { toEvent } from '../../alerting/incidents/findTimeline';
import {
  acknowledgeIncident,
  ACKNOWLEDGED,
  assignIncidents,
} from '../../alerting/incidents/saveIncident';
import { recordActivity } from '../../platform/activity';
import { inTransaction } from '../../platform/database/transaction';
import { reconcile, type LockedStatuses } from '../../verdict/status/reconcile';
import type { Caller } from '../access/Caller';
import { requireIncident } from '../access/requireIncident';
import { parseId } from '../reads/cursor';
import { requireMuteEnd, type AlertOperations } from './AlertOperations';
import { isCaller, requireAssignee } from './assignees';
import type { IncidentOperations } from './IncidentOperations';
import type { RunOperations } from './RunOperations';

const isOpen = ({ incident }: DashboardIncident): boolean =>
  incident.closedAt === null;

/** Tells the activity feed what a caller did to some incidents. */
function recordInFeed(
  { tx, now }: LockedStatuses,
  caller: Caller,
  found: DashboardIncident[],
  text: string,
): Promise<void> {
  const dashboardIds = uniq(found.map(({ dashboard }) => dashboard.id));
  return recordActivity(
    tx,
    now,
    ...dashboardIds.map(dashboardId => ({
      kind: 'incident' as const,
      dashboardId,
      actor: caller.ref,
      text,
    })),
  );
}

/** The same, and adds it to their timelines. */
async function record(
  locked: LockedStatuses,
  caller: Caller,
  found: DashboardIncident[],
  event: NewEvent,
): Promise<void> {
  const ids = found.map(({ incident }) => incident.id);
  await recordEvent(locked.tx, ids, locked.now, {
    ...event,
    actor: caller.ref,
  });
  await recordInFeed(locked, caller, found, event.text);
}

/** What people do about incidents: acknowledge, assign and write notes, and act on many at once. */
export class ResponseOperations {
  constructor(
    private readonly context: AlertContext,
    private readonly incidents: IncidentOperations,
    private readonly alerts: AlertOperations,
    private readonly runs: RunOperations,
  ) {}

  acknowledge(caller: Caller, id: string): Promise<IncidentDetail> {
    return this.changeOne(caller, id, 'acknowledge', async () =>
      this.acknowledgeAll(caller, [await this.requireOpen(caller, id)]),
    );
  }

  assign(
    caller: Caller,
    id: string,
    body: AssigneeBody,
  ): Promise<IncidentDetail> {
    return this.changeOne(caller, id, 'assign', async () => {
      const found = await this.requireOpen(caller, id);
      await this.assignAll(
        caller,
        [found],
        await requireAssignee(caller, body.assignee),
      );
    });
  }

  addNote(
    caller: Caller,
    id: string,
    { text, forReaders = false }: NoteBody,
  ): Promise<IncidentEvent> {
    const meta = { actionType: 'note', incidentId: id, forReaders };
    return caller.audited('incident-mutate', meta, async () => {
      const found = await requireIncident(this.context.db, caller, id, 'run');
      if (forReaders && !isOpen(found)) {
        throw new ConflictError(
          `Incident ${id} has closed, and readers see only the notes of open incidents.`,
        );
      }
      return this.underLock([found], async locked => {
        const note = await addNote(locked.tx, {
          incidentId: found.incident.id,
          at: locked.now,
          actor: caller.ref,
          text,
          forReaders,
        });
        await recordInFeed(
          locked,
          caller,
          [found],
          `Added a note${forReaders ? ' for readers' : ''} to the incident.`,
        );
        return toEvent(note);
      });
    });
  }

  removeNote(
    caller: Caller,
    id: string,
    noteId: string,
  ): Promise<IncidentDetail> {
    return this.changeOne(caller, id, 'remove-note', async () => {
      const found = await requireIncident(this.context.db, caller, id, 'run');
      await this.underLock([found], async locked => {
        if (
          !(await deleteNote(
            locked.tx,
            found.incident.id,
            parseId(noteId) ?? 0,
          ))
        ) {
          throw new NotFoundError(`Incident ${id} has no note ${noteId}.`);
        }
        await record(locked, caller, [found], {
          type: 'note_removed',
          text: 'Removed a note from the incident.',
        });
      });
    });
  }

  /** Each incident is authorised by itself, and one that is refused stops no other. */
  actOnMany(caller: Caller, body: BulkBody): Promise<BulkResult> {
    const ids = uniq(body.ids);
    const meta = { actionType: body.action, incidentIds: ids };
    return caller.audited('incident-mutate', meta, async () => {
      const reasons = new Map<string, string>();
      const refuse =
        (some: string[]) =>
        (error: unknown): void => {
          // Backstage's own errors are answers. Any other is a fault, and fails the request.
          if (!(error instanceof CustomErrorBase)) {
            throw error;
          }
          some.forEach(id => reasons.set(id, error.message));
        };

      const allowed: (DashboardIncident & { id: string })[] = [];
      for (const id of ids) {
        await this.requireOpen(caller, id).then(
          found => allowed.push({ ...found, id }),
          refuse([id]),
        );
      }
      const onEachDashboard = async (
        act: (entityRef: string) => Promise<unknown>,
      ): Promise<void> => {
        for (const [entityRef, own] of Object.entries(
          groupBy(allowed, each => each.dashboard.entityRef),
        )) {
          await act(entityRef).catch(refuse(map(own, 'id')));
        }
      };

      if (body.action === 'acknowledge') {
        await this.acknowledgeAll(caller, allowed);
      } else if (body.action === 'assign') {
        await this.assignAll(
          caller,
          allowed,
          await requireAssignee(caller, body.assignee),
        );
      } else if (body.action === 'mute') {
        const { until, reason } = body;
        requireMuteEnd(until, this.context.clock());
        await onEachDashboard(ref =>
          this.alerts.mute(caller, ref, { until, reason }),
        );
      } else {
        await onEachDashboard(ref => this.runs.start(caller, ref, {}));
      }
      return {
        done: ids.filter(id => !reasons.has(id)),
        refused: ids
          .filter(id => reasons.has(id))
          .map(id => ({ id, reason: reasons.get(id)! })),
      };
    });
  }

  private acknowledgeAll(
    caller: Caller,
    found: DashboardIncident[],
  ): Promise<void> {
    return this.underLock(found, async (locked, current) => {
      const waiting = current.filter(
        each => isOpen(each) && each.incident.acknowledgedAt === null,
      );
      for (const { dashboard, incident } of waiting) {
        await acknowledgeIncident(locked, dashboard, incident, caller.ref);
      }
      await recordInFeed(locked, caller, waiting, ACKNOWLEDGED);
    });
  }

  private assignAll(
    caller: Caller,
    found: DashboardIncident[],
    assignee: Assignee | null,
  ): Promise<void> {
    const ref = assignee?.ref ?? null;
    return this.underLock(found, async (locked, current) => {
      const moved = current.filter(
        each => isOpen(each) && each.incident.assignee !== ref,
      );
      await assignIncidents(locked, map(moved, 'incident'), ref);
      await record(locked, caller, moved, {
        type: 'assigned',
        text: `Assigned the incident to ${ref ?? 'nobody'}.`,
      });
      if (assignee && moved.length > 0 && !isCaller(caller, assignee.ref)) {
        await announceAssignment(locked, assignee, caller.ref, moved);
      }
    });
  }

  private async requireOpen(
    caller: Caller,
    id: string,
  ): Promise<DashboardIncident> {
    const found = await requireIncident(this.context.db, caller, id, 'run');
    if (!isOpen(found)) {
      throw new ConflictError(`Incident ${id} has closed.`);
    }
    return found;
  }

  /** A review rewrites an incident whole, so any other change takes the same lock and reads it again. */
  private underLock<T>(
    found: DashboardIncident[],
    change: (
      locked: LockedStatuses<AlertContext>,
      current: DashboardIncident[],
    ) => Promise<T>,
  ): Promise<T> {
    const { db, changes } = this.context;
    const dashboards = keyBy(map(found, 'dashboard'), 'id');
    return inTransaction(db, tx =>
      reconcile(this.context, tx, map(dashboards, 'id'), async locked => {
        const current = await findIncidentRecords(tx, {
          id: found.map(({ incident }) => incident.id),
        });
        changes.emitOnCommit(tx, 'changed');
        return change(
          locked,
          sortBy(current, 'id').map(incident => ({
            incident,
            dashboard: dashboards[incident.dashboardId],
          })),
        );
      }),
    );
  }

  private async changeOne(
    caller: Caller,
    id: string,
    actionType: string,
    change: () => Promise<void>,
  ): Promise<IncidentDetail> {
    await caller.audited(
      'incident-mutate',
      { actionType, incidentId: id },
      change,
    );
    const [incident] = await findIncidentRecords(this.context.db, {
      id: Number(id),
    });
    return this.incidents.detail(caller, incident);
  }
}
