import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { LoggerService } from '@backstage/backend-plugin-api';
import type { QuerySourceType } from 'backstage-plugin-data-refresh-node';
import type {
  SourceRun,
  SourceRunner,
} from 'backstage-plugin-data-refresh-node/testUtils';
import { dialectOf } from '../sources/dialects';
import type { QueriedSource } from '../sources/Source';
import { ChildProcessEngine } from './ChildProcessEngine';

const GB = 1024 ** 3;

/**
 * The real engine around one source type, for its tests. It removes no secrets
 * from messages.
 *
 * @public
 */
export function createSourceRunner<TSettings>(
  type: QuerySourceType<TSettings>,
): SourceRunner {
  const log: string[] = [];
  const note = (message: string): void => void log.push(message);
  const logger: LoggerService = {
    error: note,
    warn: note,
    info: note,
    debug: note,
    child: () => logger,
  };
  const engine = new ChildProcessEngine({
    logger,
    maxParallel: 1,
    memoryLimit: GB,
    maxSnapshotSize: GB,
    secrets: [],
  });

  return {
    dialect: dialectOf(type),
    async run(queries, options) {
      const { timezone = 'UTC', timeoutMs = 60_000, entityRef } = options;
      const { signal = new AbortController().signal } = options;
      const source: QueriedSource = {
        kind: 'queried',
        name: 'test',
        type,
        settings: type.settingsSchema.parse(options.settings),
        timezone,
        local: true,
        allows: () => true,
      };
      const costs: SourceRun['costs'] = [];
      const datasets: SourceRun['datasets'] = [];
      const root = await mkdtemp(join(tmpdir(), 'data-refresh-test-'));
      const folder = (): Promise<string> => mkdtemp(join(root, 'job-'));
      try {
        const result = await engine.refresh({
          source,
          datasets: queries.map((sql, index) => ({ name: `d${index}`, sql })),
          directory: await folder(),
          entityRef,
          timeoutMs,
          streamed: options.streamed,
          signal,
          onProgress: each => each.type === 'cost' && costs.push(each.cost),
        });
        for (const { path, columns } of result.ok ? result.datasets : []) {
          const exported = await engine.export({
            path,
            columns,
            format: 'json',
            directory: await folder(),
            signal,
          });
          datasets.push({
            types: columns.map(column => column.type),
            rows: JSON.parse(await readFile(exported.path, 'utf8')),
          });
        }
        const failure = result.ok ? undefined : result.failure;
        return { failure, log: log.splice(0), costs, datasets };
      } finally {
        await rm(root, { recursive: true });
      }
    },
    close: () => engine.close(),
  };
}
