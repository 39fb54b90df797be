import { DEFAULT_TIER } from 'backstage-plugin-data-refresh-common/internal';
import { omit, partition, sortBy } from 'lodash';
import { DAY, MINUTE } from '../../platform/time';
import { findDashboards } from '../../verdict/dashboards/DashboardRecord';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import type { AlertContext } from '../AlertContext';
import { post, rewriteUnsent } from '../outbox/deliveries';
import type { Alert } from './Alert';
import {
  membersTable,
  openThread,
  threadsTable,
  type IncidentRecord,
  type ThreadRecord,
} from './records';
import { sharedAlert, sharedClosing } from './sharedMessages';

/** Past this many openings in a minute on one route, the rest go as one digest. */
const BURST = 5;
/** Monitors that fail on one source within this of each other have failed together. */
const TOGETHER = 15 * MINUTE;
const FOR_EVER = Number.MAX_SAFE_INTEGER;

/**
 * Turns what there is to say about incidents into messages, sharing one between
 * incidents where people would otherwise be flooded. It lasts for one
 * transaction, which must hold the lock on reviews, and ends with `flush`.
 */
export class Threads {
  /** Shared threads that have changed, and what they are owed. */
  private readonly touched = new Map<
    number,
    { thread: ThreadRecord; isNew?: boolean; remind?: boolean }
  >();

  constructor(private readonly locked: LockedStatuses<AlertContext>) {}

  async alert(
    incident: IncidentRecord,
    route: string,
    draft: Alert,
    outageOf?: string,
    monitorsOf?: string,
  ): Promise<void> {
    const current = await this.of(incident, route);
    const shares = !this.locked.context.channels.groupsItself(route);
    if (outageOf && shares) {
      const outage =
        (await this.joinable(route, 'outage', outageOf)) ??
        (await this.open(route, {
          topic: 'outage',
          source: outageOf,
          joinableUntil: FOR_EVER,
        }));
      await this.join(
        outage,
        incident,
        `${draft.dashboard?.title}: ${draft.lines[0]}`,
        draft,
      );
      if (current.some(({ id }) => id === outage.id)) {
        // The outage has returned. The thread's first message went out long ago, so a reminder is sent.
        this.touch(outage, { remind: true });
      }
      return;
    }

    if (monitorsOf && shares && current.length === 0) {
      await this.beginWithMonitors(incident, route, draft, monitorsOf);
      return;
    }

    const single = current.find(thread => thread.topic === 'single');
    await (single
      ? this.send(single, draft)
      : this.begin(incident, route, draft, 'digest'));
  }

  /** Takes an open incident out of the threads of outages that are over, provided that the route has another thread about it. */
  async leaveOutages(
    incident: IncidentRecord,
    standing: (string | undefined)[],
    line: string,
  ): Promise<void> {
    const [over, going] = partition(
      await this.of(incident),
      ({ topic, source }) => topic === 'outage' && !standing.includes(source!),
    );
    for (const thread of over) {
      if (going.some(({ route }) => route === thread.route)) {
        await this.leave(thread, incident, line, false);
      }
    }
  }

  async remind(
    incident: IncidentRecord,
    route: string,
    draft: Alert,
    every: number,
  ): Promise<void> {
    const current = await this.of(incident, route);
    const thread = current.find(each => each.topic === 'single') ?? current[0];
    if (thread?.topic === 'single') {
      await this.send(thread, draft);
    } else if (thread && thread.toldAt + every <= this.locked.now) {
      this.touch(thread, { remind: true });
    }
  }

  /** Sends the closing message to the routes that were told of the incident, and to those in `also`. */
  async close(
    incident: IncidentRecord,
    draft: Alert,
    also: string[] = [],
  ): Promise<void> {
    const current = await this.of(incident);

    for (const thread of current) {
      await this.leave(thread, incident, draft.title, incident.recovered);
      if (thread.topic === 'single') {
        await this.send(thread, draft);
        await this.update(thread, {
          closedAt: this.locked.now,
          joinableUntil: null,
        });
      }
    }
    const told = current.flatMap(thread =>
      thread.topic === 'single' ? thread.route : [],
    );
    for (const route of also.filter(each => !told.includes(each))) {
      const thread = await this.begin(incident, route, draft, 'removals');
      await this.update(thread, { closedAt: this.locked.now });
    }
  }

  /** Writes the messages of shared threads, each once however many incidents changed it. */
  async flush(): Promise<void> {
    const { context, tx, now } = this.locked;
    for (const { thread, isNew, remind } of this.touched.values()) {
      const members = sortBy(
        await membersTable.find(tx, { threadId: thread.id }),
        'tier',
        'incidentId',
      );
      const first = sharedAlert('alert', thread, members, context.settings);
      if (isNew) {
        await this.send(
          thread,
          first,
          thread.topic === 'outage' ? now : thread.joinableUntil!,
        );
      } else {
        await rewriteUnsent(tx, thread.id, first, now);
      }

      if (
        thread.topic !== 'removals' &&
        members.every(member => member.ending)
      ) {
        await this.send(
          thread,
          sharedClosing(thread, members, context.settings),
        );
        await this.update(thread, { closedAt: now, joinableUntil: null });
      } else if (remind) {
        await this.send(
          thread,
          sharedAlert('reminder', thread, members, context.settings),
        );
      }
    }
  }

  /** The first monitor to fail on a source has a thread of its own. Those that fail with it turn that into a shared one. */
  private async beginWithMonitors(
    incident: IncidentRecord,
    route: string,
    draft: Alert,
    source: string,
  ): Promise<void> {
    const first =
      (await this.joinable(route, 'monitors', source)) ??
      (await this.joinable(route, 'single', source));
    if (first) {
      await this.update(first, { topic: 'monitors' });
      await this.join(
        { ...first, topic: 'monitors' },
        incident,
        draft.title,
        draft,
      );
      return;
    }
    const lines = [
      ...draft.lines,
      `Other monitors that fail on source "${source}" in the next ${TOGETHER / MINUTE} minutes get no message of their own.`,
    ];
    const thread = await this.begin(
      incident,
      route,
      { ...draft, lines },
      'digest',
    );
    if (thread.topic === 'single') {
      await this.update(thread, {
        source,
        joinableUntil: this.locked.now + TOGETHER,
      });
    }
  }

  /** Sends an incident's first message to a route, by itself or, during a burst, in a digest. Removals always share a message. */
  private async begin(
    incident: IncidentRecord,
    route: string,
    draft: Alert,
    overflow: 'digest' | 'removals',
  ): Promise<ThreadRecord> {
    const { context, tx, now } = this.locked;
    const shares = !context.channels.groupsItself(route);
    const recent: string[] = shares
      ? await threadsTable
          .where(tx, { route, topic: 'single' })
          .where('opened_at', '>', now - MINUTE)
          .orderBy('opened_at')
          .pluck('opened_at')
      : [];
    const isRemoval = shares && overflow === 'removals';

    const thread =
      recent.length < BURST && !isRemoval
        ? await this.open(route, { topic: 'single', key: incident.key })
        : ((await this.joinable(route, overflow, null)) ??
          (await this.open(route, {
            topic: overflow,
            joinableUntil: (isRemoval ? now : Number(recent[0])) + MINUTE,
          })));
    await this.join(thread, incident, draft.title, draft);
    if (thread.topic === 'single') {
      await this.send(thread, draft);
    }
    return thread;
  }

  private of({ id }: IncidentRecord, route?: string): Promise<ThreadRecord[]> {
    const { tx } = this.locked;
    const joined = membersTable
      .where(tx, { incidentId: id, ending: null })
      .select('thread_id');
    return threadsTable.read(
      threadsTable
        .where(tx, { closedAt: null, ...(route && { route }) })
        .whereIn('id', joined)
        .orderBy('id'),
    );
  }

  private async joinable(
    route: string,
    topic: ThreadRecord['topic'],
    source: string | null,
  ): Promise<ThreadRecord | undefined> {
    const { tx, now } = this.locked;
    const query = threadsTable
      .where(tx, { route, topic, source })
      .where('joinable_until', '>', now)
      // A thread that has had no message for a day takes no new incidents, so they get an alert.
      .where('told_at', '>', now - DAY);
    return (await threadsTable.read(query))[0];
  }

  private async open(
    route: string,
    facts: Pick<ThreadRecord, 'topic'> & Partial<ThreadRecord>,
  ): Promise<ThreadRecord> {
    const { tx, now } = this.locked;
    const thread = await openThread(tx, { route, ...facts }, now);
    this.touch(thread, { isNew: true });
    return thread;
  }

  private async join(
    thread: ThreadRecord,
    { id, dashboardId }: IncidentRecord,
    line: string,
    { gist }: Alert,
  ): Promise<void> {
    const [{ type }] = await findDashboards(
      this.locked.tx,
      { id: dashboardId },
      'type',
    );
    const member = membersTable.create({
      threadId: thread.id,
      incidentId: id,
      type,
      line: gist?.text ? `${line.replace(/\.?$/, '.')} ${gist.text}` : line,
      tier: gist?.tier ?? DEFAULT_TIER,
    });
    await membersTable.upsert(
      this.locked.tx,
      [member],
      'threadId',
      'incidentId',
    );
    this.touch(thread);
  }

  private async leave(
    thread: ThreadRecord,
    { id }: IncidentRecord,
    ending: string,
    recovered: boolean,
  ): Promise<void> {
    await membersTable.update(
      this.locked.tx,
      { threadId: thread.id, incidentId: id },
      { ending, recovered },
    );
    if (thread.topic === 'outage' && recovered) {
      // The source has been back, so whatever fails from now on is a new outage.
      await this.update(thread, { joinableUntil: null });
    }
    this.touch(thread);
  }

  private touch(
    thread: ThreadRecord,
    owed: { isNew?: boolean; remind?: boolean } = {},
  ): void {
    if (thread.topic !== 'single') {
      this.touched.set(thread.id, {
        thread,
        ...this.touched.get(thread.id),
        ...owed,
      });
    }
  }

  private async send(
    thread: ThreadRecord,
    draft: Alert,
    sendAt?: number,
  ): Promise<void> {
    const { tx, now } = this.locked;
    await post(
      tx,
      { route: thread.route, threadId: thread.id, sendAt },
      omit(draft, 'gist'),
      now,
    );
    await this.update(thread, { toldAt: now });
  }

  private async update(
    { id }: ThreadRecord,
    changes: Partial<ThreadRecord>,
  ): Promise<void> {
    await threadsTable.update(this.locked.tx, { id }, changes);
  }
}
