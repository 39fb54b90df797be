import type { Knex } from 'knex';
import { keyBy, map } from 'lodash';
import { column, Table, type RecordOf } from '../../platform/database/Table';
import { incidentsTable } from './records';

/** Notes on an incident, and what happened to it. Whoever can see its dashboard can read them. */
export const eventsTable = new Table('incident_events', {
  id: column.number,
  incidentId: column.number,
  at: column.number,
  type: column.oneOf<'note' | 'acknowledged'>(),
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
