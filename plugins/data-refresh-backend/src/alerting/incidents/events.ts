import { ConflictError } from '@backstage/errors';
import type { IncidentEvent } from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import { keyBy, map, sortBy } from 'lodash';
import { newestFirst } from '../../platform/database/clauses';
import { column, Table, type RecordOf } from '../../platform/database/Table';
import { incidentsTable } from './records';

const MAX_NOTES = 200;
const OTHER_EVENTS_SHOWN = 200;

/** Notes on an incident, and what happened to it. Whoever can see its dashboard can read them. */
export const eventsTable = new Table('incident_events', {
  id: column.number,
  incidentId: column.number,
  at: column.number,
  type: column.oneOf<
    Exclude<IncidentEvent['type'], 'opened' | 'message' | 'closed'>
  >(),
  /** Null for what the portal did by itself. */
  actor: column.text.orNull,
  text: column.text,
  /** A note that is shown on the public page for readers. */
  forReaders: column.flag,
});

export type EventRecord = RecordOf<typeof eventsTable>;

export type NewEvent = Pick<EventRecord, 'type' | 'text'> &
  Partial<Pick<EventRecord, 'actor' | 'forReaders'>>;

/** Adds the same event to some incidents. */
export async function recordEvent(
  db: Knex,
  incidentIds: number[],
  at: number,
  event: NewEvent,
): Promise<void> {
  await eventsTable.insert(
    db,
    incidentIds.map(incidentId => ({
      actor: null,
      forReaders: false,
      ...event,
      incidentId,
      at,
    })),
  );
}

/** Adds an event to the open incidents of one or more dashboards. */
export async function recordOnOpenIncidents(
  db: Knex,
  dashboardId: number | number[],
  at: number,
  event: NewEvent,
): Promise<void> {
  const open = await incidentsTable.find(
    db,
    { dashboardId, closedAt: null },
    'id',
  );
  await recordEvent(db, map(open, 'id'), at, event);
}

/** The transaction must hold the lock on the incident's dashboard. */
export async function addNote(
  tx: Knex.Transaction,
  given: Omit<EventRecord, 'id' | 'type'>,
): Promise<EventRecord> {
  const earlier = await eventsTable.find(
    tx,
    { incidentId: given.incidentId, type: 'note' },
    'id',
  );
  if (earlier.length >= MAX_NOTES) {
    throw new ConflictError(
      `An incident holds at most ${MAX_NOTES} notes. Remove one first.`,
    );
  }
  const note = { ...given, type: 'note' as const };
  const [{ id }] = await eventsTable.insert(tx, [note], 'id');
  return { ...note, id };
}

/** Resolves to whether the incident had that note. */
export async function deleteNote(
  db: Knex,
  incidentId: number,
  id: number,
): Promise<boolean> {
  return (
    (await eventsTable.where(db, { id, incidentId, type: 'note' }).delete()) > 0
  );
}

/** How many notes some incidents have, and the last of each. Those with none are left out. */
export async function summariseNotes(
  db: Knex,
  incidentIds: number[],
): Promise<Map<number, { count: number; last: EventRecord }>> {
  const rows: { id: string; count: string }[] = await eventsTable
    .where(db, { incidentId: incidentIds, type: 'note' })
    .groupBy('incident_id')
    .max({ id: 'id' })
    .count({ count: '*' });
  const counts = new Map(rows.map(row => [Number(row.id), Number(row.count)]));
  const notes = await eventsTable.find(db, { id: [...counts.keys()] });
  return new Map(
    notes.map(last => [last.incidentId, { count: counts.get(last.id)!, last }]),
  );
}

/** All of an incident's notes and the latest of its other events, oldest first. */
export async function findEvents(
  db: Knex,
  incidentId: number,
): Promise<EventRecord[]> {
  const others = eventsTable
    .where(db, { incidentId })
    .whereNot({ type: 'note' });
  const found = await Promise.all([
    eventsTable.find(db, { incidentId, type: 'note' }),
    eventsTable.read(newestFirst(others, { limit: OTHER_EVENTS_SHOWN })),
  ]);
  return sortBy(found.flat(), 'id');
}

/** It names no author, since anyone with the link to the page can read it. */
export interface ReaderNote {
  dashboardId: number;
  at: number;
  text: string;
}

/** The notes marked for readers on the open incidents of some dashboards, newest first. */
export async function findReaderNotes(
  db: Knex,
  dashboardIds: number[],
): Promise<ReaderNote[]> {
  const open = await incidentsTable.find(
    db,
    { dashboardId: dashboardIds, closedAt: null },
    'id',
    'dashboardId',
  );
  const incidents = keyBy(open, 'id');
  const notes = await eventsTable.read(
    eventsTable
      .where(db, { incidentId: map(open, 'id'), forReaders: true })
      .orderBy('id', 'desc'),
  );
  return notes.map(({ incidentId, at, text }) => ({
    dashboardId: incidents[incidentId].dashboardId,
    at,
    text,
  }));
}
