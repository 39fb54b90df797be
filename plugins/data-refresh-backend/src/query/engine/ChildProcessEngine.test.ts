import { SourceError } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { eventually, isRunning } from './__testUtils__/eventually';
import { MB, TestEngine, testSource } from './__testUtils__/testEngine';
import { ChildPool } from './ChildPool';
import type { Progress } from './Engine';

jest.setTimeout(60_000);

const secret = 'CANARY/two@x';
const scripted = {
  type: 'scripted',
  settingsSchema: z.object({ secret: z.string() }),
  driverPath: require.resolve('./__testUtils__/scriptedDriver'),
  secrets: () => [secret],
};
const source = testSource(scripted, { secret });

describe('ChildProcessEngine', () => {
  const test = new TestEngine({
    secrets: [secret],
    memoryLimit: 600 * MB,
    maxSnapshotSize: 1 * MB,
  });
  const ask = async (sql: string) =>
    (await test.read(source, sql)).rows[0].value as string;

  function startBlocking() {
    const controller = new AbortController();
    let started: () => void;
    const reading = new Promise<void>(resolve => (started = resolve));
    const result = test.refresh(source, 'block', {
      signal: controller.signal,
      onProgress: progress => progress.type === 'stream' && started(),
    });
    return { controller, reading, result };
  }

  it('hands the child none of its own environment', async () => {
    process.env.WAREHOUSE_URL = secret;
    const names = (await ask('environment')).split(',');
    delete process.env.WAREHOUSE_URL;

    expect(names).toContain('PATH');
    expect(names).not.toContain('WAREHOUSE_URL');
    expect(names).not.toContain('HOME');
  });

  it('reuses a child, also after a failed query and a Ctrl-C', async () => {
    const pid = await ask('pid');
    await test.failure(source, 'refuse');
    process.kill(Number(pid), 'SIGINT');

    expect(pid).not.toBe(String(process.pid));
    expect(await ask('pid')).toBe(pid);
  });

  it('reports each stage and stream', async () => {
    const seen: Progress[] = [];
    await test.dataset(source, 'pid', { onProgress: p => seen.push(p) });

    expect(seen.slice(0, 3)).toEqual([
      { type: 'stage', stage: 'connecting' },
      { type: 'stage', stage: 'reading' },
      { type: 'stream', dataset: 'd0', rows: null, done: false },
    ]);
    expect(seen.at(-1)).toEqual({
      type: 'stream',
      dataset: 'd0',
      rows: 1,
      done: true,
    });
  });

  it('names the dataset that failed, and scrubs the detail', async () => {
    expect(await test.failure(source, ['pid', 'refuse'])).toEqual({
      class: 'query_error',
      dataset: 'd1',
      detail: 'Refused ***',
    });
  });

  it.each([
    ['bug', 'internal_error', 'Broke on ***'],
    ['miscount', 'internal_error', 'gave 2 rows, but the stored copy holds 1'],
    ['crash', 'lost', 'ended with code 3'],
  ])('logs a %s, keeps no detail, and carries on', async (sql, kind, log) => {
    expect(await test.failure(source, sql)).toEqual({
      class: kind,
      dataset: 'd0',
    });
    expect(test.logger.error).toHaveBeenLastCalledWith(
      expect.stringContaining(log),
    );
    expect(await ask('pid')).toMatch(/^\d+$/);
  });

  it.each([
    ['hoard', 'more than 600MB of memory'],
    ['flood', 'more than 20MB of scratch disk'],
  ])('stops a driver that would %s without end', async (sql, detail) => {
    expect(await test.failure(source, sql)).toEqual({
      class: 'too_large',
      dataset: 'd0',
      detail: expect.stringContaining(detail),
    });
  });

  it('tells the log, and not the caller, where an export failed', async () => {
    const directory = test.folder();
    const failed = test.engine.export({
      path: `${directory}/gone.parquet`,
      columns: [{ name: 'n', type: 'integer' }],
      format: 'csv',
      directory,
      signal: new AbortController().signal,
    });
    await expect(failed).rejects.toThrow(/^The export failed\. [^/]+$/);
    expect(test.logger.error).toHaveBeenLastCalledWith(
      expect.stringContaining('gone.parquet'),
    );
  });

  it('classifies a failure to stage', async () => {
    const failing = (error: Error) =>
      testSource(
        { ...scripted, stage: () => Promise.reject(error) },
        { secret },
      );
    const refusal = new SourceError('connection_auth', secret, { code: 'E1' });

    expect(await test.failure(failing(refusal), 'pid')).toEqual({
      class: 'connection_auth',
      detail: 'E1',
    });
    expect(await test.failure(failing(new Error(secret)), 'pid')).toEqual({
      class: 'internal_error',
    });
  });

  it('exports while a refresh blocks its child, then kills it on abort', async () => {
    const earlier = await test.dataset(source, 'pid');
    const { controller, reading, result } = startBlocking();
    await reading;
    const [{ value: pid }] = JSON.parse(await test.export(earlier));
    expect(isRunning(Number(pid))).toBe(true);

    const waiting = new AbortController();
    const queued = test.refresh(source, 'pid', { signal: waiting.signal });
    waiting.abort(new Error('Gave up waiting'));
    await expect(queued).rejects.toThrow('Gave up waiting');

    controller.abort(new Error('Cancelled'));
    await expect(result).rejects.toThrow('Cancelled');
    expect(isRunning(Number(pid))).toBe(false);
  });

  it('ends a child that stays idle', async () => {
    const pool = new ChildPool(1, 100);
    const outcome = await pool.run(
      {
        type: 'refresh',
        driverPath: scripted.driverPath,
        settings: { secret },
        datasets: [{ name: 'main', sql: 'pid' }],
        timezone: 'UTC',
        timeoutMs: 60_000,
        directory: test.folder(),
        limits: { memory: 1024 * MB, scratch: MB, snapshot: MB },
      },
      { signal: new AbortController().signal },
    );
    if (!outcome.ok) {
      throw new Error(outcome.failure.message);
    }
    const [{ value: pid }] = JSON.parse(await test.export(outcome.value[0]));

    await eventually(() => expect(isRunning(Number(pid))).toBe(false));
    await pool.close();
  });

  it('ends its children when it closes', async () => {
    const pid = Number(await ask('pid'));
    const { reading, result } = startBlocking();
    await reading;

    await Promise.all([
      test.engine.close(),
      expect(result).rejects.toThrow('The engine is closed'),
    ]);
    expect(isRunning(pid)).toBe(false);
  });
});
