import { join } from 'node:path';
import { InputError, NotFoundError } from '@backstage/errors';
import {
  unknownName,
  type CompareQuery,
  type Comparison,
  type DataFormat,
  type DataQuery,
  type Verdict,
} from 'backstage-plugin-data-refresh-common';
import { sourceOver } from '../../query/sources/tables/sourceOver';
import { getChecks } from '../../refresh/checks/CheckRecord';
import type { JobTools } from '../../refresh/runner/Work';
import type { RunRecord } from '../../refresh/runs/RunRecord';
import { compareSnapshots } from '../../refresh/snapshots/compareSnapshots';
import { getSnapshots, type Snapshot } from '../../refresh/snapshots/Snapshot';
import type { SourceContext } from '../../refresh/SourceContext';
import type { Board } from '../../verdict/board/Board';
import { requireData } from '../access/authorize';
import type { Caller } from '../access/Caller';
import { askOfData } from './askOfData';

/** Data that its caller may read. Nothing is fetched until `withFile` is called. */
export interface DataExport {
  snapshot: Snapshot;
  dashboardName: string;
  verdict: Verdict;
  format: DataFormat;
  /** Writes a file for `use` and deletes it after. For `json`, the rows alone. */
  withFile(
    signal: AbortSignal,
    use: (path: string) => Promise<void>,
  ): Promise<void>;
}

/** Reads snapshots. */
export class DataOperations {
  constructor(
    private readonly context: SourceContext,
    private readonly board: Board,
    private readonly tools: JobTools,
  ) {}

  read(
    caller: Caller,
    entityRef: string,
    dataset: string,
    query: DataQuery,
  ): Promise<DataExport> {
    const { format = 'json', limit, offset } = query;
    const meta = { entityRef, dataset, format, runId: query.run };

    return caller.audited('data-fetch', meta, async () => {
      const listed = await requireData(
        this.context,
        caller,
        entityRef,
        query.run,
      );
      if (format === 'parquet' && (limit ?? offset) !== undefined) {
        throw new InputError('limit and offset apply to json and csv only.');
      }
      const snapshot = await this.findSnapshot(listed.run, dataset);
      const { verdict } = (await this.board.read()).require(
        listed.dashboard.id,
      );
      // A page on screen is not an export, and a key's polling would fill the feed.
      if (limit === undefined && !caller.key) {
        const text = `Exported "${dataset}" of run ${listed.run.number} as ${format}.`;
        await caller.record({
          kind: 'export',
          dashboardId: listed.dashboard.id,
          text,
        });
      }
      return {
        snapshot,
        dashboardName: listed.dashboard.name,
        verdict,
        format,
        withFile: (signal, use) =>
          this.tools.scratch.use(async directory =>
            use(
              await this.write(
                snapshot,
                { ...query, format },
                directory,
                signal,
              ),
            ),
          ),
      };
    });
  }

  async compare(
    caller: Caller,
    entityRef: string,
    dataset: string,
    query: CompareQuery,
  ): Promise<Comparison> {
    const before = await requireData(
      this.context,
      caller,
      entityRef,
      query.from,
    );
    const after = await requireData(this.context, caller, entityRef, query.to);
    const keys = (
      await getChecks(this.context.db, [after.dashboard.id])
    ).flatMap(({ definition }) =>
      definition.dataset === dataset &&
      definition.rule.kind === 'grain' &&
      !definition.where
        ? [definition.rule.columns]
        : [],
    );
    const snapshots = [
      await this.findSnapshot(before.run, dataset),
      await this.findSnapshot(after.run, dataset),
    ];

    return this.tools.scratch.use(async directory => {
      const [from, to] = snapshots.map((snapshot, index) => ({
        ...snapshot,
        path: join(directory, `${index}.parquet`),
      }));
      await this.tools.snapshots.fetch(from, from.path);
      await this.tools.snapshots.fetch(to, to.path);
      return compareSnapshots(from, to, keys, (tables, queries) =>
        askOfData(
          this.tools.engine,
          directory,
          sourceOver(after.run.source, tables, 'UTC'),
          queries,
          100,
        ),
      );
    });
  }

  private async findSnapshot(
    run: RunRecord,
    dataset: string,
  ): Promise<Snapshot> {
    const { db } = this.context;
    const snapshots = await getSnapshots(db, [run.id]);
    const snapshot = snapshots.find(each => each.dataset === dataset);
    if (!snapshot) {
      const names = snapshots.map(each => each.dataset);
      throw new NotFoundError(
        names.length > 0
          ? unknownName('dataset', dataset, names)
          : `No snapshot is kept of run ${run.number}.`,
      );
    }
    return snapshot;
  }

  private async write(
    snapshot: Snapshot,
    { format, limit, offset }: DataQuery & { format: DataFormat },
    directory: string,
    signal: AbortSignal,
  ): Promise<string> {
    const path = join(directory, 'snapshot.parquet');
    await this.tools.snapshots.fetch(snapshot, path);
    if (format === 'parquet') {
      return path;
    }
    const { columns } = snapshot;
    return this.tools.engine.export({
      path,
      columns,
      format,
      limit,
      offset,
      directory,
      signal,
    });
  }
}
