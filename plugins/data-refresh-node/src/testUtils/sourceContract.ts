/* eslint-disable jest/no-export -- each module's own tests run this suite */
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { QuerySourceType } from '../QuerySourceType';
import { describeDialectContract } from './dialectContract';
import type {
  CreateSourceRunner,
  SourceRun,
  SourceRunner,
  SourceRunOptions,
} from './SourceRunner';

/**
 * The parts of the contract that a test server may be unable to show.
 *
 * @public
 */
export type SourceContractPart =
  'signIn' | 'network' | 'stopping' | 'midResult' | 'timezone' | 'metadata';

/**
 * The source type and the test server for {@link describeSourceContract}.
 *
 * @public
 */
export interface SourceContractOptions<TSettings> {
  type: QuerySourceType<TSettings>;
  createRunner: CreateSourceRunner;
  /** Config that works. Functions here are called only once `beforeAll` hooks have run. */
  settings(): object;
  /** Config that the server refuses to sign in with. */
  wrongCredentials(): object;
  /** Config for a server at this port of 127.0.0.1. */
  settingsAt(port: number): object;
  /**
   * The name of a table whose one column `id` holds 1, 2 and 3. Let the account
   * write to it, so that only the driver stands in the way.
   */
  table: string;
  /** Expressions, each with its column type and its value in the JSON export. */
  values: [sql: string, type: string, json: unknown][];
  /** A query with over 100,000 rows, and their number. */
  manyRows: [sql: string, count: number];
  /** A query that fails after it has computed some rows. */
  failsMidResult: string;
  /** A query that runs for minutes. */
  endless: string;
  /** How many times the server is running `endless` now. */
  countEndless(): Promise<number>;
  /** If the driver tags queries: the tags of the recent ones, as the server has them. */
  recentTags?(): Promise<string[]>;
  reportsCost?: boolean;
  /** Parts to skip, each with the reason, which the test report shows. */
  skip?: Partial<Record<SourceContractPart, string>>;
}

const TEST_TIMEOUT_MS = 120_000;
const CODE_ONLY = /^[A-Z\d_]*$/;

async function until(condition: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + TEST_TIMEOUT_MS / 2;
  while (!(await condition())) {
    if (Date.now() > deadline) {
      throw new Error(`Gave up waiting for ${condition}`);
    }
    await sleep(50);
  }
}

/**
 * What the backend relies on in every source that runs SQL.
 *
 * @public
 */
export function describeSourceContract<TSettings>(
  options: SourceContractOptions<TSettings>,
): void {
  const { type, table, endless, countEndless, skip = {} } = options;
  let runner: SourceRunner;

  type Extra = Partial<SourceRunOptions>;
  const run = (sql: string | string[], extra?: Extra): Promise<SourceRun> =>
    runner.run([sql].flat(), { settings: options.settings(), ...extra });

  async function read(
    sql: string,
    extra?: Extra,
  ): Promise<SourceRun['datasets'][0]> {
    const { failure, log, datasets } = await run(sql, extra);
    if (failure) {
      throw new Error([sql, JSON.stringify(failure), ...log].join('\n'));
    }
    return datasets[0];
  }

  const ids = ({ rows }: SourceRun['datasets'][0]): number[] =>
    rows.map(row => Number(Object.values(row)[0]));

  function part(
    name: SourceContractPart,
    title: string,
    tests: () => void,
  ): void {
    const reason = skip[name];
    (reason ? describe.skip : describe)(
      reason ? `${title} (${reason})` : title,
      tests,
    );
  }

  describe(`${type.type} keeps the contract of a source`, () => {
    jest.setTimeout(TEST_TIMEOUT_MS);
    beforeAll(() => {
      runner = options.createRunner(type);
    });
    afterAll(() => runner.close());

    it('refuses unknown keys, and echoes no value', () => {
      const settings = options.settings();
      expect(type.settingsSchema.safeParse(settings).success).toBe(true);
      for (const key of ['extra', ...Object.keys(settings)]) {
        const { error } = type.settingsSchema.safeParse({
          ...settings,
          [key]: [['hunter2']],
        });
        expect(error?.message).toEqual(expect.not.stringContaining('hunter2'));
        expect(error).toBeDefined();
      }
    });

    it('passes its connection test', async () => {
      const probes = type.probes?.(
        type.settingsSchema.parse(options.settings()),
      );
      const { failure } = await run(
        probes?.map(({ sql }) => sql) ?? 'select 1 as ok',
      );
      expect(failure).toBeUndefined();
    });

    it.each([
      ['in memory', false],
      ['on disk', true],
    ])(
      'gives exact values %s, and the same types for no rows',
      async (_, streamed) => {
        const columns = options.values.map(
          ([sql], index) => `${sql} as v${index}`,
        );
        const select = `select ${columns.join(', ')} from ${table} where id =`;
        const { types, rows } = await read(`${select} 1`, { streamed });

        expect(types).toEqual(options.values.map(([, each]) => each));
        expect(rows.map(Object.values)).toEqual([
          options.values.map(([, , json]) => json),
        ]);
        expect(await read(`${select} 0`, { streamed })).toEqual({
          types,
          rows: [],
        });
      },
    );

    // One unusual column is enough to have DuckDB write a whole result.
    it('gives each exact value as the only column of a small result', async () => {
      const { datasets, failure } = await run(
        options.values.map(
          ([sql]) => `select ${sql} as v from ${table} where id = 1`,
        ),
      );
      expect(failure).toBeUndefined();
      expect(
        datasets.map(({ types, rows }) => [...types, rows.map(Object.values)]),
      ).toEqual(options.values.map(([, each, json]) => [each, [[json]]]));
    });

    it('reads several datasets in order, which may end in a semicolon or a comment', async () => {
      const { datasets, failure } = await run([
        `select id from ${table} order by id desc; -- note`,
        `with t as (select id from ${table}) select id from t order by id -- note`,
      ]);
      expect(failure).toBeUndefined();
      expect(datasets.map(ids)).toEqual([
        [3, 2, 1],
        [1, 2, 3],
      ]);
    });

    it('reads every row of a long result', async () => {
      const [sql, count] = options.manyRows;
      expect(count).toBeGreaterThan(100_000);
      expect((await read(sql)).rows.length).toBe(count);
    });

    it.each([
      [`select nope from ${table}`, 'schema_drift', /nope/i],
      [`select id from ${table}_gone`, 'schema_drift', /_gone/i],
      ['selct 1', 'query_error', /./],
      [`delete from ${table} where id > 0`, 'query_error', /./],
      [`select 1; delete from ${table} where id > 0`, 'query_error', /./],
      [`drop table ${table}`, 'query_error', /./],
    ])('fails %s as %s, and writes nothing', async (sql, kind, detail) => {
      expect((await run(['select 1 as ok', sql])).failure).toEqual({
        class: kind,
        dataset: 'd1',
        detail: expect.stringMatching(detail),
      });
      expect(ids(await read(`select count(*) as n from ${table}`))).toEqual([
        3,
      ]);
    });

    part('midResult', 'a result that fails part of the way', () => {
      it('is not published', async () => {
        expect((await run(options.failsMidResult)).failure).toMatchObject({
          class: 'query_error',
        });
      });
    });

    part('stopping', 'a statement leaves the server', () => {
      it('on abort', async () => {
        const controller = new AbortController();
        const outcome = run(endless, { signal: controller.signal }).catch(
          String,
        );
        await until(async () => (await countEndless()) > 0);
        controller.abort(new Error('Cancelled'));

        expect(await outcome).toBe('Error: Cancelled');
        await until(async () => (await countEndless()) === 0);
      });

      it("at its time-out, with no help from the portal's clock", async () => {
        const { failure } = await run(endless, { timeoutMs: 2000 });

        expect(failure).toMatchObject({ class: 'run_timeout' });
        await until(async () => (await countEndless()) === 0);
      });
    });

    part('signIn', 'a sign-in', () => {
      it('that is refused keeps only a code', async () => {
        const settings = options.wrongCredentials();
        const { failure } = await run('select 1 as ok', { settings });

        expect(failure).toEqual({
          class: 'connection_auth',
          detail: expect.stringMatching(CODE_ONLY),
        });
      });
    });

    part('network', 'a connection', () => {
      it('times out on a silent server, and is refused by a stopped one', async () => {
        const peer = createServer(socket =>
          socket.on('error', () => {}).resume(),
        );
        await once(peer.listen(0, '127.0.0.1'), 'listening');
        const settings = options.settingsAt(
          (peer.address() as AddressInfo).port,
        );
        const silent = await run('select 1 as ok', {
          settings,
          timeoutMs: 300,
        });
        peer.close();
        const stopped = await run('select 1 as ok', { settings });

        // With no dataset: checks and alerts tell an outage by a failure of `connect`.
        expect(silent.failure).toMatchObject({
          class: 'connection_timeout',
          dataset: undefined,
        });
        expect(stopped.failure).toEqual({
          class: 'connection_unreachable',
          detail: 'ECONNREFUSED',
        });
      });
    });

    if (options.reportsCost) {
      it('reports what a query cost', async () => {
        const { costs } = await run(`select id from ${table}`);
        expect(costs.flatMap(Object.values)).toContainEqual(expect.any(Number));
      });
    }

    const { recentTags } = options;
    if (recentTags) {
      it('tags a query with its dashboard', async () => {
        const name = `board${Date.now()}`;
        await read(`select id from ${table}`, {
          entityRef: `resource:default/${name}`,
        });
        expect(await recentTags()).toContainEqual(
          expect.stringContaining(name),
        );
      });
    }

    if (type.dialect) {
      describe('its dialect', () => {
        describeDialectContract({
          dialect: () => runner.dialect!,
          hasMetadata:
            typeof type.dialect === 'object' && !!type.dialect.tableMetadata,
          table,
          read,
          part,
        });
      });
    }
  });
}
