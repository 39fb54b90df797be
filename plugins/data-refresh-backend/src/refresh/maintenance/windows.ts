import {
  nextSlot,
  unknownName,
  type Schedule,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import { keyBy, memoize } from 'lodash';
import type { Settings } from '../../platform/config/readSettings';
import { column, Table } from '../../platform/database/Table';
import type { Maintenance } from '../../verdict/status/Status';
import type { SourceContext } from '../SourceContext';
import type { Coverage } from './coverage';

const windowsTable = new Table('maintenance_windows', {
  id: column.number,
  startsAt: column.number,
  endsAt: column.number,
  reason: column.text,
  coverage: column.json<Coverage>(),
  createdBy: column.text,
});

/** The last turn of each recurring window that someone has ended or called off. */
const endingsTable = new Table('maintenance_endings', {
  name: column.text,
  startsAt: column.number,
});

/** Maintenance that someone has planned, or that recurs by the config. */
export interface Window {
  /** A row's id, or a name in the config. */
  key: number | string;
  coverage: Coverage;
  createdBy: string | null;
  schedule: Schedule | null;
  /** Its first turn that ends after `time`. A turn is one occurrence, and a planned window has only one. */
  turnAfter(time: number): Maintenance | undefined;
}

/** Every window, including some that have just ended. */
export async function getWindows(
  db: Knex,
  settings: Settings,
): Promise<Window[]> {
  const planned = await windowsTable.read(windowsTable.where(db).orderBy('id'));
  const names = Object.keys(settings.maintenance);
  const endings = keyBy(await endingsTable.find(db, { name: names }), 'name');
  return [
    ...planned.map(({ id, startsAt, endsAt, reason, ...rest }): Window => ({
      ...rest,
      key: id,
      schedule: null,
      turnAfter: time =>
        endsAt > time ? { from: startsAt, until: endsAt, reason } : undefined,
    })),
    ...names.map((name): Window => {
      const { schedule, duration, reason, ...named } =
        settings.maintenance[name];
      return {
        key: name,
        coverage: { ...named, dashboardIds: [], makerRefs: null },
        createdBy: null,
        schedule,
        turnAfter: memoize(time => {
          const after = Math.max(time - duration, endings[name]?.startsAt ?? 0);
          const from = nextSlot(schedule, after);
          return from === Infinity
            ? undefined
            : { from, until: from + duration, reason };
        }),
      };
    }),
  ];
}

/** Resolves to the window's key. */
export async function addWindow(
  db: Knex,
  { from, until, reason }: Maintenance,
  coverage: Coverage,
  createdBy: string,
): Promise<number> {
  const [{ id }] = await windowsTable.insert(
    db,
    [{ startsAt: from, endsAt: until, reason, coverage, createdBy }],
    'id',
  );
  return id;
}

/** Ends or calls off one turn. A recurring window keeps its later turns. */
export async function endTurn(
  db: Knex,
  { key }: Window,
  { from }: Maintenance,
): Promise<void> {
  await (typeof key === 'number'
    ? windowsTable.where(db, { id: key }).delete()
    : endingsTable.upsert(db, [{ name: key, startsAt: from }], 'name'));
}

export async function pruneWindows(db: Knex, now: number): Promise<void> {
  await windowsTable.where(db).where('ends_at', '<', now).delete();
}

/** Logs each source that a recurring window names and the config lacks. */
export function checkConfiguredWindows({
  logger,
  settings,
  sources,
}: SourceContext): void {
  for (const [name, recurring] of Object.entries(settings.maintenance)) {
    for (const source of recurring.sources.filter(each => !sources.has(each))) {
      logger.error(
        `dataRefresh.maintenance.${name}.sources: ${unknownName('source', source, [...sources.keys()])}`,
      );
    }
  }
}
