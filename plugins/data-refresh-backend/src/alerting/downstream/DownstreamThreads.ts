import { difference, map, union, uniq } from 'lodash';
import { DAY, earliest, MINUTE } from '../../platform/time';
import type { CheckRecord } from '../../refresh/checks/CheckRecord';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import type { DependencyGraph } from '../../verdict/upstream/graph';
import type { AlertContext } from '../AlertContext';
import { findIncidentRecords } from '../incidents/findIncidents';
import {
  closeThreads,
  findDownstreamThreads,
  setDownstreamLooks,
} from '../incidents/forDownstream';
import {
  openThread,
  type IncidentRecord,
  type ThreadRecord,
} from '../incidents/records';
import type { Trouble } from '../incidents/troubles';
import { post } from '../outbox/deliveries';
import { findAudiences } from './findAudiences';
import { downstreamMembersTable, type DownstreamMember } from './records';
import { unwritten } from './words';

/** How long an incident's own team has before others hear of it. */
const TELL_AFTER = 30 * MINUTE;
/** Ending a dependant's mute or maintenance early starts no review upstream, so the incident checks this often. */
const LOOK_AGAIN_WHILE_HELD = 15 * MINUTE;
/** A route gets no more than one of these messages in this time, and the next tells of all that came meanwhile. */
const LEAST_GAP = MINUTE;

/** What one incident means to one route. */
type Share = Pick<DownstreamMember, 'incidentId' | 'dashboardIds'>;

/**
 * Tells the owners and followers of affected dashboards of incidents that last,
 * and of their end. Like `Threads`, it lasts for one review and ends with `flush`.
 */
export class DownstreamThreads {
  private readonly standing: IncidentRecord[] = [];

  /** `graph` holds all that lies below the dashboards under review. */
  constructor(
    private readonly locked: LockedStatuses<AlertContext>,
    private readonly graph: DependencyGraph,
  ) {}

  /** Offers an incident that is not muted. It counts once its own routes have been told of a present trouble, unless it is only a warning. */
  consider(
    incident: IncidentRecord,
    troubles: Trouble[],
    checks: CheckRecord[],
  ): void {
    const isWarning = checks.some(
      ({ name, severity }) => name === incident.check && severity === 'warn',
    );
    const isAnnounced = ({ key, alertAt }: Trouble): boolean =>
      alertAt <= this.locked.now && incident.announced.includes(key);
    if (!isWarning && troubles.some(isAnnounced)) {
      this.standing.push(incident);
    }
  }

  /** `wereOpen` are the incidents that were open before the review. */
  async flush(wereOpen: IncidentRecord[]): Promise<void> {
    const { locked, graph } = this;
    const { tx, now } = locked;
    const lookAt = new Map(
      this.standing.map(each => [
        each,
        each.downstreamAt ?? each.openedAt + TELL_AFTER,
      ]),
    );
    const due = this.standing.filter(each => lookAt.get(each)! <= now);
    const audiences =
      due.length > 0 ? await findAudiences(locked, graph, due) : [];

    const shares = audiences.flatMap(({ incident, routes }) =>
      [...routes].map(([route, dashboardIds]) => ({
        route,
        incidentId: incident.id,
        dashboardIds,
      })),
    );
    for (const [route, own] of Map.groupBy(shares, share => share.route)) {
      await this.tell(route, own);
    }
    for (const { incident, heldUntil: until } of audiences) {
      // The daily look finds new dependants and new owners.
      lookAt.set(
        incident,
        until === null
          ? now + DAY
          : Math.min(until, now + LOOK_AGAIN_WHILE_HELD),
      );
    }
    await setDownstreamLooks(
      tx,
      due.map(each => ({ id: each.id, downstreamAt: lookAt.get(each)! })),
    );
    lookAt.forEach((at, { dashboardId }) => {
      const reviewAt = earliest([locked.get(dashboardId).reviewAt, at]);
      locked.record(dashboardId, { type: 'reviewed', facts: { reviewAt } });
    });
    await this.close(map(wereOpen, 'id'));
  }

  /** An incident joins an open thread that already covers all the dashboards that it affects. Otherwise the route gets a new message. */
  private async tell(route: string, shares: Share[]): Promise<void> {
    const { tx } = this.locked;
    const threads = await findDownstreamThreads(tx, route);
    const members = await downstreamMembersTable.find(tx, {
      threadId: map(threads, 'id'),
      ended: false,
    });
    const toldOf = [...Map.groupBy(members, each => each.threadId)].map(
      ([threadId, own]) => ({
        threadId,
        ids: uniq(own.flatMap(each => each.dashboardIds)),
      }),
    );

    let nextId: number | undefined;
    const rows: DownstreamMember[] = [];
    for (const { incidentId, dashboardIds } of shares) {
      const member = members.find(each => each.incidentId === incidentId);
      const threadId =
        member?.threadId ??
        toldOf.find(({ ids }) => difference(dashboardIds, ids).length === 0)
          ?.threadId ??
        (nextId ??= await this.nextThread(route, threads));
      rows.push({
        threadId,
        incidentId,
        dashboardIds: union(member?.dashboardIds, dashboardIds),
        ended: false,
      });
    }
    await downstreamMembersTable.upsert(tx, rows, 'threadId', 'incidentId');
  }

  /** The id of a thread whose first message is still to be sent. */
  private async nextThread(
    route: string,
    threads: ThreadRecord[],
  ): Promise<number> {
    const { tx, now } = this.locked;
    const waiting = threads.find(({ toldAt }) => toldAt > now);
    if (waiting) {
      return waiting.id;
    }
    const toldAt = Math.max(
      now,
      ...threads.map(each => each.toldAt + LEAST_GAP),
    );
    const thread = await openThread(
      tx,
      { route, topic: 'downstream', toldAt },
      now,
    );
    await this.post(thread, 'notice', toldAt);
    return thread.id;
  }

  /** Ends each thread whose last open incident was among these, and has closed. */
  private async close(incidentIds: number[]): Promise<void> {
    const { tx, now } = this.locked;
    const members =
      incidentIds.length > 0
        ? await downstreamMembersTable.find(
            tx,
            { incidentId: incidentIds, ended: false },
            'threadId',
            'incidentId',
          )
        : [];
    if (members.length === 0) {
      return;
    }
    const incidents = await findIncidentRecords(
      tx,
      { id: uniq(map(members, 'incidentId')) },
      'id',
      'closedAt',
    );
    const closed = incidents.flatMap(({ id, closedAt }) =>
      closedAt === null ? [] : id,
    );
    await downstreamMembersTable.update(
      tx,
      { incidentId: closed },
      { ended: true },
    );

    const threadId = uniq(map(members, 'threadId'));
    const going = await downstreamMembersTable.find(
      tx,
      { threadId, ended: false },
      'threadId',
    );
    const over = difference(threadId, map(going, 'threadId'));
    for (const thread of await closeThreads(tx, over, now)) {
      await this.post(thread, 'closed', now);
    }
  }

  private post(
    { id, route, key }: ThreadRecord,
    type: 'notice' | 'closed',
    sendAt: number,
  ): Promise<void> {
    const { tx, now, context } = this.locked;
    return post(
      tx,
      { route, threadId: id, sendAt },
      { ...unwritten(context.settings), type, key },
      now,
    );
  }
}
