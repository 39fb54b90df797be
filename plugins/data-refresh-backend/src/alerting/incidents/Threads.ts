import { randomUUID } from 'node:crypto';
import type { Row } from '../../platform/database/Table';
import { post, toMessage, type Draft } from '../outbox/deliveries';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import { MINUTE } from '../../platform/time';
import type { IncidentRecord } from './IncidentRecord';
import { RECOVERED } from './messages';
import { sharedAlert, sharedClosing } from './sharedMessages';
import { membersTable, threadsTable, type ThreadRecord } from './ThreadRecord';

/** Past this many openings in a minute on one route, the rest go as one digest. */
const BURST = 5;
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

  constructor(private readonly locked: LockedStatuses) {}

  async alert(
    incident: IncidentRecord,
    route: string,
    draft: Draft,
    outageOf?: string,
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
      );
      return;
    }

    for (const outage of current.filter(thread => thread.topic === 'outage')) {
      await this.leave(outage, incident, draft.title, false);
    }
    const single = current.find(thread => thread.topic === 'single');
    await (single
      ? this.send(single, draft)
      : this.begin(incident, route, draft, 'digest'));
  }

  async remind(
    incident: IncidentRecord,
    route: string,
    draft: Draft,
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

  /** Tells exactly those who were told, and `also` those routes if they were not. */
  async close(
    incident: IncidentRecord,
    draft: Draft,
    also: string[] = [],
  ): Promise<void> {
    const current = await this.of(incident);
    const recovered = incident.ending === RECOVERED;
    for (const thread of current) {
      await this.leave(thread, incident, draft.title, recovered);
      if (thread.topic === 'single') {
        await this.send(thread, draft);
        await this.update(thread, { closedAt: this.locked.now });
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
      const rows: Row[] = await tx('thread_members')
        .where({ thread_id: thread.id })
        .orderBy('incident_id');
      const members = rows.map(membersTable.fromRow);
      const first = sharedAlert('alert', thread, members, context.settings);
      if (isNew) {
        await this.send(
          thread,
          first,
          thread.topic === 'outage' ? now : thread.joinableUntil!,
        );
      } else {
        await tx('deliveries')
          .where({ thread_id: thread.id, type: first.type, attempts: 0 })
          .update({ message: JSON.stringify(toMessage(first, now)) });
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

  /** Starts on a route: with a message of its own, or in a digest during a burst. */
  private async begin(
    incident: IncidentRecord,
    route: string,
    draft: Draft,
    overflow: 'digest' | 'removals',
  ): Promise<ThreadRecord> {
    const { context, tx, now } = this.locked;
    const recent: string[] = context.channels.groupsItself(route)
      ? []
      : await tx('threads')
          .where({ route, topic: 'single' })
          .where('opened_at', '>', now - MINUTE)
          .orderBy('opened_at')
          .pluck('opened_at');

    const thread =
      recent.length < BURST
        ? await this.open(route, { topic: 'single', key: incident.key })
        : ((await this.joinable(route, overflow, null)) ??
          (await this.open(route, {
            topic: overflow,
            joinableUntil: Number(recent[0]) + MINUTE,
          })));
    await this.join(thread, incident, draft.title);
    if (thread.topic === 'single') {
      await this.send(thread, draft);
    }
    return thread;
  }

  private async of(
    { id }: IncidentRecord,
    route?: string,
  ): Promise<ThreadRecord[]> {
    const rows: Row[] = await this.locked
      .tx('threads')
      .join('thread_members', 'thread_id', 'threads.id')
      .where({
        incident_id: id,
        ending: null,
        closed_at: null,
        ...(route && { route }),
      })
      .orderBy('threads.id')
      .select('threads.*');
    return rows.map(threadsTable.fromRow);
  }

  private async joinable(
    route: string,
    topic: ThreadRecord['topic'],
    source: string | null,
  ): Promise<ThreadRecord | undefined> {
    const { tx, now } = this.locked;
    const row: Row | undefined = await tx('threads')
      .where({ route, topic, source })
      .where('joinable_until', '>', now)
      .first();
    return row && threadsTable.fromRow(row);
  }

  private async open(
    route: string,
    facts: Partial<ThreadRecord>,
  ): Promise<ThreadRecord> {
    const { tx, now } = this.locked;
    const [row]: Row[] = await tx('threads')
      .insert(
        threadsTable.toRow({
          route,
          key: randomUUID(),
          openedAt: now,
          toldAt: now,
          ...facts,
        }),
      )
      .returning('*');
    const thread = threadsTable.fromRow(row);
    this.touch(thread, { isNew: true });
    return thread;
  }

  private async join(
    thread: ThreadRecord,
    { id }: IncidentRecord,
    line: string,
  ): Promise<void> {
    await this.locked
      .tx('thread_members')
      .insert({
        thread_id: thread.id,
        incident_id: id,
        line,
        ending: null,
        recovered: false,
      })
      .onConflict(['thread_id', 'incident_id'])
      .merge();
    this.touch(thread);
  }

  private async leave(
    thread: ThreadRecord,
    { id }: IncidentRecord,
    ending: string,
    recovered: boolean,
  ): Promise<void> {
    await this.locked
      .tx('thread_members')
      .where({ thread_id: thread.id, incident_id: id })
      .update({ ending, recovered });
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
    draft: Draft,
    sendAt?: number,
  ): Promise<void> {
    const { tx, now } = this.locked;
    await post(
      tx,
      { route: thread.route, threadId: thread.id, sendAt },
      draft,
      now,
    );
    await this.update(thread, { toldAt: now });
  }

  private async update(
    { id }: ThreadRecord,
    changes: Partial<ThreadRecord>,
  ): Promise<void> {
    await this.locked
      .tx('threads')
      .where({ id })
      .update(threadsTable.toRow(changes));
  }
}
