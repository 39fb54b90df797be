import { join } from 'node:path';
import { InputError } from '@backstage/errors';
import type {
  DataFormat,
  DataQuery,
  Verdict,
} from 'backstage-plugin-data-refresh-common/internal';
import type { ExportRequest, ExportResult } from '../../query/engine/Engine';
import type { JobTools } from '../../refresh/runner/Work';
import type { RunRecord } from '../../refresh/runs/RunRecord';
import type { Snapshot } from '../../refresh/snapshots/Snapshot';
import type { SourceContext } from '../../refresh/SourceContext';
import type { Board } from '../../verdict/board/Board';
import type { Listed } from '../../verdict/dashboards/findListed';
import { requireData } from '../access/authorize';
import type { Caller } from '../access/Caller';
import { toSelection } from '../reads/toSelection';
import { requireDataset, requireSnapshots } from './requireSnapshots';

/** Data that its caller may read. Nothing is fetched until `withFile` is called. */
export interface DataExport {
  snapshot: Snapshot;
  dashboardName: string;
  verdict: Verdict;
  format: DataFormat;
  /** Writes a file for `use` and deletes it after. For `json`, the rows alone. */
  withFile(
    signal: AbortSignal,
    use: (file: ExportResult) => Promise<void>,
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
    const { format = 'json', exact, limit, offset } = query;
    const meta = { entityRef, dataset, format, runId: query.run };

    return caller.audited('data-fetch', meta, async () => {
      const listed = await this.find(caller, entityRef, query.run);
      if (format === 'parquet' && (limit ?? offset) !== undefined) {
        throw new InputError('limit and offset apply to json and csv only.');
      }
      const snapshot = requireDataset(
        await requireSnapshots(this.context.db, listed.run),
        dataset,
      );
      const selection = toSelection(query, snapshot.columns);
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
        verdict: listed.verdict,
        format,
        withFile: (signal, use) =>
          this.tools.scratch.use(async directory =>
            use(
              await this.write(snapshot, {
                format,
                selection,
                exact,
                limit,
                offset,
                directory,
                signal,
              }),
            ),
          ),
      };
    });
  }

  /** A run that is published between the two look-ups must not lend its verdict to the data before it. */
  private async find(
    caller: Caller,
    entityRef: string,
    runId?: string,
  ): Promise<Listed & { run: RunRecord; verdict: Verdict }> {
    const listed = await requireData(this.context, caller, entityRef, runId);
    const view = await this.board.read();
    const { status, verdict } = view.require(listed.dashboard.id);
    return runId !== undefined || status.servedRunId === listed.run.id
      ? { ...listed, verdict }
      : this.find(caller, entityRef);
  }

  private async write(
    snapshot: Snapshot,
    request: Omit<ExportRequest, 'path' | 'columns'>,
  ): Promise<ExportResult> {
    const path = join(request.directory, 'snapshot.parquet');
    await this.tools.snapshots.fetch(snapshot, path);
    return request.format === 'parquet' && !request.selection
      ? { path }
      : this.tools.engine.export({
          ...request,
          path,
          columns: snapshot.columns,
        });
  }
}
