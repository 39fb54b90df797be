import type { Knex } from 'knex';
import { chunk, isEqual } from 'lodash';
import type { Context } from '../../platform/Context';
import { getDashboards } from '../dashboards/DashboardRecord';
import { batched } from '../../platform/database/batched';
import { BATCH_SIZE } from '../../platform/database/inBatches';
import {
  isBeyond,
  readHorizon,
  type Horizon,
} from '../../platform/database/stamps';
import type { Row } from '../../platform/database/Table';
import { statusTable, type Status } from '../status/Status';
import { MINUTE } from '../../platform/time';
import { getAllDependencies } from '../upstream/dependencies';
import { BoardView } from './BoardView';

/** Stamps cannot tell of a row that was deleted, or of every restore of the database. */
const READ_WHOLE_EVERY = 10 * MINUTE;

async function readStatuses(db: Knex, seen?: Horizon): Promise<Status[]> {
  const query = db('status');
  const rows: Row[] = await (seen
    ? query.where(isBeyond(db, 'stamp', seen))
    : query);
  return rows.map(statusTable.fromRow);
}

/** A view after some statuses have changed. It may be the same one, updated. */
async function revise(
  db: Knex,
  view: BoardView,
  statuses: Status[],
): Promise<BoardView> {
  const relisted = statuses.filter(status => view.isRelisted(status));
  if (relisted.length === 0) {
    view.update(statuses);
    return view;
  }

  const listed = new Map(view.all.map(each => [each.dashboard.id, each]));
  for (const batch of chunk(relisted, BATCH_SIZE)) {
    const records = await getDashboards(
      db,
      batch.map(status => status.dashboardId),
    );
    for (const status of batch) {
      const dashboard = records.get(status.dashboardId);
      if (dashboard && status.removedAt === null) {
        listed.set(dashboard.id, { dashboard, status });
      } else {
        listed.delete(status.dashboardId);
      }
    }
  }
  const revised = new BoardView(
    [...listed.values()],
    await getAllDependencies(db),
  );
  revised.update(statuses);
  return revised;
}

/**
 * A replica's copy of every dashboard's facts, to count and sort them in memory.
 * It is no cache: each look first fetches whatever any replica has changed.
 */
export class Board {
  private copy?: { view: BoardView; seen: Horizon; readWholeAt: number };

  constructor(private readonly context: Pick<Context, 'db' | 'clock'>) {}

  /** The dashboards, with all that was stored before this call. */
  readonly read = batched<void, BoardView>(async looks => {
    const view = await this.catchUp();
    return looks.map(() => view);
  });

  private async catchUp(): Promise<BoardView> {
    const { db, clock } = this.context;
    const now = clock();
    const horizon = await readHorizon(db);
    const { copy } = this;
    const kept =
      copy &&
      now - copy.readWholeAt < READ_WHOLE_EVERY &&
      // Stamps go back only if the database has.
      horizon.next >= copy.seen.next
        ? copy
        : undefined;
    if (kept && isEqual(horizon, kept.seen)) {
      return kept.view;
    }

    const view = await revise(
      db,
      kept?.view ?? new BoardView([], []),
      await readStatuses(db, kept?.seen),
    );
    this.copy = {
      view,
      seen: horizon,
      readWholeAt: kept?.readWholeAt ?? now,
    };
    return view;
  }
}
