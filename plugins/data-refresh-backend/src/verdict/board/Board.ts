import { chunk, isEqual, map } from 'lodash';
import type { Context } from '../../platform/Context';
import { batched } from '../../platform/database/batched';
import { BATCH_SIZE } from '../../platform/database/inBatches';
import {
  isRestored,
  readHorizon,
  type Horizon,
} from '../../platform/database/stamps';
import { MINUTE, Wait } from '../../platform/time';
import {
  getDashboards,
  type DashboardRecord,
} from '../dashboards/DashboardRecord';
import type { Listed } from '../dashboards/findListed';
import { findUnseenStatuses } from '../status/findStatuses';
import type { Status } from '../status/Status';
import { getAllDependencies } from '../upstream/dependencies';
import { BoardView } from './BoardView';

/** Stamps cannot show a row that was changed or deleted by hand. */
const READ_WHOLE_EVERY = 10 * MINUTE;

/**
 * A replica's copy of every dashboard's facts, to count and sort them in memory.
 * It is never behind: each read first fetches whatever any replica has changed.
 */
export class Board {
  private copy?: { view: BoardView; seen: Horizon };
  private readonly nextWholeRead: Wait;

  constructor(private readonly context: Pick<Context, 'db' | 'clock'>) {
    this.nextWholeRead = new Wait(context.clock);
  }

  /** The dashboards, with everything that was stored before this call. */
  readonly read = batched<void, BoardView>(async calls => {
    const view = await this.catchUp();
    return calls.map(() => view);
  });

  private async catchUp(): Promise<BoardView> {
    const { db, clock } = this.context;
    const { copy } = this;
    const seen = await readHorizon(db, 'status');

    const kept =
      copy && !this.nextWholeRead.isOver && !isRestored(copy.seen, seen)
        ? copy
        : undefined;
    const statuses = isEqual(seen, kept?.seen)
      ? []
      : await findUnseenStatuses(db, kept?.seen);
    const view = await this.revise(
      kept?.view ?? new BoardView([], [], clock()),
      statuses,
    );
    this.copy = { view, seen };
    if (!kept) {
      this.nextWholeRead.start(READ_WHOLE_EVERY);
    }
    return view;
  }

  /** Updates a view, or replaces it if a declaration or a dependency has changed. */
  private async revise(
    view: BoardView,
    statuses: Status[],
  ): Promise<BoardView> {
    const { db, clock } = this.context;
    const redeclared = statuses.filter(
      ({ dashboardId, catalogRevision }) =>
        view.getEvenIfMissing(dashboardId)?.status.catalogRevision !==
        catalogRevision,
    );
    if (redeclared.length === 0) {
      view.update(statuses, clock());
      return view;
    }
    const listed = new Map<number, Listed>(
      [...view.in('all'), ...view.missing()].map(each => [
        each.dashboard.id,
        each,
      ]),
    );
    const records = new Map<number, DashboardRecord>();
    for (const ids of chunk(map(redeclared, 'dashboardId'), BATCH_SIZE)) {
      (await getDashboards(db, ids)).forEach((each, id) =>
        records.set(id, each),
      );
    }
    for (const status of statuses) {
      const { dashboardId: id } = status;
      const dashboard = records.get(id) ?? listed.get(id)?.dashboard;
      if (dashboard) {
        listed.set(id, { dashboard, status });
      }
    }
    return new BoardView(
      [...listed.values()],
      await getAllDependencies(db),
      clock(),
    );
  }
}
