import { deepStrictEqual } from 'node:assert';
import { mkdtempSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mockServices } from '@backstage/backend-test-utils';
import type { QuerySourceType } from 'backstage-plugin-data-refresh-node';
import type { QueriedSource } from '../../sources/Source';
import {
  ChildProcessEngine,
  type ChildProcessEngineOptions,
} from '../ChildProcessEngine';
import type {
  CompareRequest,
  CompareResult,
  DatasetFile,
  ExportRequest,
  RefreshFailure,
  RefreshRequest,
  RefreshResult,
  StoredFile,
} from '../Engine';

export const MB = 1024 ** 2;

export function testSource<TSettings>(
  type: QuerySourceType<TSettings>,
  settings: unknown,
  timezone = 'UTC',
): QueriedSource {
  return {
    name: 'test',
    type,
    settings: type.settingsSchema.parse(settings),
    timezone,
    local: true,
    allows: () => true,
  };
}

/** A real engine, closed after the tests of the block that creates it. */
export class TestEngine {
  readonly logger = mockServices.logger.mock();
  readonly engine: ChildProcessEngine;
  private readonly root = mkdtempSync(join(tmpdir(), 'data-refresh-test-'));

  constructor(options: Partial<ChildProcessEngineOptions> = {}) {
    this.engine = new ChildProcessEngine({
      logger: this.logger,
      maxParallel: 1,
      memoryLimit: 1024 * MB,
      maxSnapshotSize: 100 * MB,
      secrets: [],
      ...options,
    });
    afterAll(async () => {
      await this.engine.close();
      rmSync(this.root, { recursive: true });
    });
  }

  folder(): string {
    return mkdtempSync(join(this.root, 'folder-'));
  }

  /** The datasets are named d0, d1 and so on. */
  refresh(
    source: QueriedSource,
    queries: string | string[],
    request: Partial<RefreshRequest> = {},
  ): Promise<RefreshResult> {
    return this.engine.refresh({
      source,
      datasets: [queries].flat().map((sql, i) => ({ name: `d${i}`, sql })),
      directory: this.folder(),
      timeoutMs: 60_000,
      signal: new AbortController().signal,
      onProgress: () => {},
      ...request,
    });
  }

  /** The last dataset of a refresh that must succeed. */
  async dataset(
    ...args: Parameters<TestEngine['refresh']>
  ): Promise<DatasetFile> {
    const result = await this.refresh(...args);
    if (!result.ok) {
      const log = this.logger.error.mock.lastCall ?? '';
      throw new Error(`${JSON.stringify(result.failure)} ${log}`);
    }
    return result.datasets[result.datasets.length - 1];
  }

  async failure(
    ...args: Parameters<TestEngine['refresh']>
  ): Promise<RefreshFailure> {
    const result = await this.refresh(...args);
    if (result.ok) {
      throw new Error('The refresh succeeded');
    }
    return result.failure;
  }

  async export(
    { path, columns }: DatasetFile,
    request: Partial<ExportRequest> = {},
  ): Promise<string> {
    const output = await this.engine.export({
      path,
      columns,
      format: 'json',
      directory: this.folder(),
      signal: new AbortController().signal,
      ...request,
    });
    return readFile(output.path, 'utf8');
  }

  compare(
    from: StoredFile,
    to: StoredFile,
    request: Partial<CompareRequest> = {},
  ): Promise<CompareResult> {
    return this.engine.compare({
      from,
      to,
      keys: [],
      format: 'json',
      directory: this.folder(),
      signal: new AbortController().signal,
      ...request,
    });
  }

  /** A dataset as a reader of the JSON export sees it. */
  async read(
    ...args: Parameters<TestEngine['refresh']>
  ): Promise<{ types: string[]; rows: Record<string, unknown>[] }> {
    const dataset = await this.dataset(...args);
    return {
      types: dataset.columns.map(column => column.type),
      rows: JSON.parse(await this.export(dataset)),
    };
  }

  /** Like `read`, and expects the same of a result that goes through the disk. */
  async readBothWays(
    source: QueriedSource,
    queries: string | string[],
  ): ReturnType<TestEngine['read']> {
    const read = await this.read(source, queries);
    deepStrictEqual(await this.read(source, queries, { streamed: true }), read);
    return read;
  }
}
