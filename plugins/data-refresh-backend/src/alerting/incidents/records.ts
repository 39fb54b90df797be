import { randomUUID } from 'node:crypto';
import type { ItemType } from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import { column, Table, type RecordOf } from '../../platform/database/Table';
import type { WorstParts } from '../../verdict/status/Status';

/** The messages to one route about one incident, or about several at once. */
export const threadsTable = new Table('threads', {
  id: column.number,
  route: column.text,
  key: column.text,
  /**
   * - `single`: one incident.
   * - `outage`: the incidents of dashboards that cannot connect to `source`.
   * - `monitors`: those whose monitors fail together on `source`.
   * - `digest`, `removals`: those that come too fast to be sent one by one.
   * - `downstream`: those that affect what the route owns or follows.
   * - `assignment`: one message to a new assignee.
   */
  topic: column.oneOf<
    | 'single'
    | 'outage'
    | 'monitors'
    | 'digest'
    | 'removals'
    | 'downstream'
    | 'assignment'
  >(),
  source: column.text.orNull,
  openedAt: column.number,
  joinableUntil: column.number.orNull,
  toldAt: column.number,
  closedAt: column.number.orNull,
});

/** An incident's part in a thread. */
export const membersTable = new Table('thread_members', {
  threadId: column.number,
  incidentId: column.number,
  /** What the incident is about. */
  type: column.oneOf<ItemType>(),
  /** What a digest says of the incident. */
  line: column.text,
  /** A digest lists the most important first. */
  tier: column.number,
  /** How the incident left the thread, as a line of the closing message. */
  ending: column.text.orNull,
  recovered: column.flag,
});

export type ThreadRecord = RecordOf<typeof threadsTable>;

export async function openThread(
  tx: Knex.Transaction,
  facts: Pick<ThreadRecord, 'route' | 'topic'> & Partial<ThreadRecord>,
  now: number,
): Promise<ThreadRecord> {
  const thread = threadsTable.create({
    id: undefined,
    key: randomUUID(),
    openedAt: now,
    toldAt: now,
    ...facts,
  });
  const [{ id }] = await threadsTable.insert(tx, [thread], 'id');
  return { ...thread, id };
}

export type Member = RecordOf<typeof membersTable>;

/** What the last review of a dashboard's incidents found. No row means that all are false. */
export const reviewsTable = new Table('reviews', {
  dashboardId: column.number,
  /** The dashboard's own incident accounts for the trouble downstream. */
  covering: column.flag,
  /** It is discovered and has an incident. Its tool then builds nothing downstream, so stale data there raises no alert, even if this incident is muted or old. */
  holdsBack: column.flag,
  /** It is in trouble but is paused, archived, lapsed or gone, so its dependants alert in its place. */
  unflagged: column.flag,
  /** Maintenance upstream accounts for its lack of new data. */
  excused: column.flag,
  /** It is in trouble under maintenance, here or upstream, so its dependants are excused. */
  excusing: column.flag,
  removalAnnounced: column.flag,
  /** Since when some trouble has been kept quiet, without a break. */
  quietSince: column.number.orNull,
});

export type LastReview = RecordOf<typeof reviewsTable>;

const { number, text, flag, json } = column;

/** How an incident ended. Only good data is a recovery. */
export interface Ending {
  /** Follows the dashboard's title. */
  headline: string;
  text: string;
  recovered?: boolean;
}

export type TroubleKind =
  | 'invalid'
  | 'failing'
  | 'switched_off'
  | 'unknown'
  | 'no_schedule'
  | 'stale'
  | 'upstream'
  | 'check';

/** How things stood when one kind of trouble was last seen, to tell later what ended it. */
export interface Baseline {
  kind: TroubleKind;
  /** The name of the check that was at fault. */
  check?: string;
  servedRunId: number | null;
  lastSuccessAt: number | null;
  lastGoodRunId?: number | null;
  /** Hashes of what was declared. Incidents of 0.1.0 have none. */
  target?: string;
  schedule?: string;
  rule?: string;
}

export type FailedParts = Pick<WorstParts, 'names' | 'count'>;

/** The last that was seen of a trouble. */
export interface Sighting {
  cause?: string;
  /** Each part that was named as failed, and the most that had failed at once. */
  parts?: FailedParts;
  goneAt?: number;
}

/** A stretch of trouble that people are told about once. */
export const incidentsTable = new Table('incidents', {
  id: number,
  dashboardId: number,
  /** A check with its own route has incidents of its own. */
  check: text.orNull,
  key: text,
  openedAt: number,
  /** When the trouble began. */
  since: number,
  closedAt: number.orNull,
  ending: text.orNull,
  recovered: flag,
  /** One for each kind of trouble, and each check, that the incident has been about. */
  baselines: json<Baseline[]>(),
  /** What a person did to end its trouble, where the facts alone would not show it. */
  explanation: json<Ending>().orNull,
  /** The incident opened within an hour of the last one, so it closes only after a healthy hour. */
  held: flag,
  healthySince: number.orNull,
  /** What is wrong, in sentences. */
  causes: json<string[]>(),
  /** The keys of the troubles that messages have gone out about. */
  announced: json<string[]>(),
  /** By those keys. */
  sightings: json<Record<string, Sighting>>(),
  /** The routes that those messages went to. */
  told: json<string[]>(),
  reachedNobody: flag,
  remindAt: number.orNull,
  /** When to look again for owners and followers to tell. Null until the first look. */
  downstreamAt: number.orNull,
  acknowledgedAt: number.orNull,
  acknowledgedBy: text.orNull,
  /** Unlike `acknowledgedAt`, a new cause does not clear it. */
  firstAcknowledgedAt: number.orNull,
  /** The ref of the user who has the incident. */
  assignee: text.orNull,
  /** Since when the time to escalation has been running, without a break. */
  waitingSince: number.orNull,
  /** How long that time had run before its last break, such as a mute. */
  waited: number,
  escalatedAt: number.orNull,
});

export type IncidentRecord = RecordOf<typeof incidentsTable>;

export type IncidentState = Omit<IncidentRecord, 'id' | 'dashboardId'>;
