import type { Knex } from 'knex';
import { chunk, isEqual } from 'lodash';
import type { Context } from '../Context';
import {
  getDashboards,
  type DashboardRecord,
} from '../dashboards/DashboardRecord';
import { batched } from '../database/batched';
import { isBeyond, readHorizon, type Horizon } from '../database/stamps';
import { getStatuses, type Status } from '../status/Status';
import { MINUTE } from '../time';
import { getAllDependencies } from '../upstream/dependencies';
import { Roster } from './Roster';

/** Stamps cannot tell of a row that was deleted, or of a database that was restored. */
const READ_WHOLE_EVERY = 10 * MINUTE;
const PAGE = 500;

/** In pages, so that other requests get their turn. */
async function readStatuses(db: Knex, seen?: Horizon): Promise<Status[]> {
  const statuses: Status[] = [];
  const wanted = db('status').modify(
    query => seen && query.where(isBeyond(db, 'stamp', seen)),
  );
  const ids: number[] = await wanted.pluck('dashboard_id');
  for (const page of chunk(ids, PAGE)) {
    statuses.push(...(await getStatuses(db, page)).values());
  }
  return statuses;
}

async function readRecords(
  db: Knex,
  ids: number[],
): Promise<Map<number, DashboardRecord>> {
  const records = new Map<number, DashboardRecord>();
  for (const page of chunk(ids, PAGE)) {
    (await getDashboards(db, page)).forEach((record, id) =>
      records.set(id, record),
    );
  }
  return records;
}

/**
 * A replica's copy of every dashboard's facts, to count and sort them in memory.
 * It is no cache: each look first fetches whatever any replica has changed.
 */
export class Board {
  private roster = new Roster([], []);
  private seen?: Horizon;
  private readWholeAt = -Infinity;

  constructor(private readonly context: Pick<Context, 'db' | 'clock'>) {}

  /** The dashboards, with all that was stored before this call. */
  readonly look = batched<void, Roster>(async looks => {
    await this.catchUp();
    return looks.map(() => this.roster);
  });

  private async catchUp(): Promise<void> {
    const { db, clock } = this.context;
    const now = clock();
    const whole = now - this.readWholeAt >= READ_WHOLE_EVERY;
    const horizon = await readHorizon(db);
    if (!whole && isEqual(horizon, this.seen)) {
      return;
    }
    const statuses = await readStatuses(db, whole ? undefined : this.seen);
    const relisted = statuses.filter(status => this.roster.isRelisted(status));
    if (whole || relisted.length > 0) {
      await this.relist(statuses, relisted, whole);
    } else {
      this.roster.update(statuses);
    }
    this.seen = horizon;
    this.readWholeAt = whole ? now : this.readWholeAt;
  }

  private async relist(
    statuses: Status[],
    relisted: Status[],
    whole: boolean,
  ): Promise<void> {
    const { db } = this.context;
    const records = await readRecords(
      db,
      relisted.map(status => status.dashboardId),
    );
    const listed = new Map(
      whole ? [] : this.roster.all.map(each => [each.dashboard.id, each]),
    );
    for (const status of statuses) {
      const id = status.dashboardId;
      const dashboard = records.get(id) ?? this.roster.get(id)?.dashboard;
      if (dashboard && status.removedAt === null) {
        listed.set(id, { dashboard, status });
      } else {
        listed.delete(id);
      }
    }
    this.roster = new Roster(
      [...listed.values()],
      await getAllDependencies(db),
    );
  }
}
