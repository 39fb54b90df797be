import { join } from 'node:path';
import { InputError } from '@backstage/errors';
import type {
  CompareQuery,
  CompareRunsQuery,
  Comparison,
  RunComparison,
} from 'backstage-plugin-data-refresh-common';
import { sortBy } from 'lodash';
import type { CompareResult, StoredFile } from '../../query/engine/Engine';
import { getChecks } from '../../refresh/checks/CheckRecord';
import type { JobTools } from '../../refresh/runner/Work';
import type { RunRecord } from '../../refresh/runs/RunRecord';
import {
  compareColumns,
  compareSnapshots,
} from '../../refresh/snapshots/compareSnapshots';
import type { Snapshot } from '../../refresh/snapshots/Snapshot';
import type { SourceContext } from '../../refresh/SourceContext';
import type { Listed } from '../../verdict/dashboards/findListed';
import { requireData } from '../access/authorize';
import type { Caller } from '../access/Caller';
import { requireDataset, requireSnapshots } from './requireSnapshots';

const DEFAULT_LIMIT = 100;

/** A comparison that its caller may read. No row is read until `withFiles` is called. */
export interface ComparisonExport extends Pick<
  Comparison,
  'from' | 'to' | 'columns'
> {
  fileName: string;
  /** Writes the differences for `use` and deletes them after. */
  withFiles(
    signal: AbortSignal,
    use: (result: CompareResult) => Promise<void>,
  ): Promise<void>;
}

interface Side extends Listed {
  run: RunRecord;
  snapshots: Snapshot[];
}

/** Compares the snapshots of two runs. */
export class ComparisonOperations {
  constructor(
    private readonly context: SourceContext,
    private readonly tools: JobTools,
  ) {}

  async ofRuns(
    caller: Caller,
    entityRef: string,
    query: CompareRunsQuery,
  ): Promise<RunComparison> {
    const from = await this.open(caller, entityRef, query.from);
    const to = await this.open(caller, entityRef, query.to);
    const declared = [...to.run.streams, ...from.run.streams].map(
      ({ name }) => name,
    );
    return {
      from: String(from.run.id),
      to: String(to.run.id),
      datasets: sortBy(
        compareSnapshots(from.snapshots, to.snapshots),
        ({ name }) => declared.indexOf(name),
      ),
    };
  }

  ofDataset(
    caller: Caller,
    entityRef: string,
    dataset: string,
    query: CompareQuery,
  ): Promise<ComparisonExport> {
    const { format = 'json', limit, offset, exact } = query;
    const meta = { entityRef, dataset, format, from: query.from, to: query.to };

    return caller.audited('data-fetch', meta, async () => {
      const from = await this.open(caller, entityRef, query.from);
      const to = await this.open(caller, entityRef, query.to);
      if (format === 'csv' && (limit ?? offset) !== undefined) {
        throw new InputError('limit and offset apply to json only.');
      }
      const either = requireDataset(
        [...to.snapshots, ...from.snapshots],
        dataset,
      );
      const [before, after] = [from, to].map(({ snapshots }) =>
        snapshots.find(each => each.dataset === dataset),
      );
      const { id: dashboardId, name } = to.dashboard;
      if (format === 'csv') {
        const text = `Exported the changes to "${dataset}" from run ${from.run.number} to run ${to.run.number}.`;
        await caller.record({ kind: 'export', dashboardId, text });
      }
      const keys = await this.grainsOf(dashboardId, dataset);

      return {
        from: String(from.run.id),
        to: String(to.run.id),
        columns: compareColumns(
          (before ?? either).columns,
          (after ?? either).columns,
        ),
        fileName: `${name}-${dataset}-${from.run.number}-to-${to.run.number}.csv`,
        withFiles: (signal, use) =>
          this.tools.scratch.use(async directory =>
            use(
              await this.tools.engine.compare({
                from: await this.fetch(before, join(directory, 'from.parquet')),
                to: await this.fetch(after, join(directory, 'to.parquet')),
                keys,
                format,
                exact,
                limit: limit ?? DEFAULT_LIMIT,
                offset,
                directory,
                signal,
              }),
            ),
          ),
      };
    });
  }

  private async open(
    caller: Caller,
    entityRef: string,
    runId: string | undefined,
  ): Promise<Side> {
    const listed = await requireData(this.context, caller, entityRef, runId);
    const snapshots = await requireSnapshots(this.context.db, listed.run);
    return { ...listed, snapshots };
  }

  /** The columns of each grain check that covers the whole dataset. */
  private async grainsOf(
    dashboardId: number,
    dataset: string,
  ): Promise<string[][]> {
    const checks = await getChecks(this.context.db, [dashboardId]);
    return checks.flatMap(({ definition }) =>
      definition.dataset === dataset &&
      definition.rule.kind === 'grain' &&
      !definition.where
        ? [definition.rule.columns]
        : [],
    );
  }

  private async fetch(
    snapshot: Snapshot | undefined,
    path: string,
  ): Promise<StoredFile | undefined> {
    if (!snapshot) {
      return undefined;
    }
    await this.tools.snapshots.fetch(snapshot, path);
    return { path, columns: snapshot.columns };
  }
}
