/* eslint-disable jest/no-export -- each module's own tests run this suite */
import { startTestBackend } from '@backstage/backend-test-utils';
import type { BackendFeature } from '@backstage/backend-plugin-api';
import { dataRefreshSourcesExtensionPoint } from '../extensions';
import { createToolHttp } from '../toolHttp';
import type { ToolSession, WatchedToolType } from '../WatchedToolType';
import { describeDiscoveryContract } from './discoveryContract';
import type { ToolMock } from './ToolMock';

/**
 * What {@link setUpTool} gives each test.
 *
 * @public
 */
export interface ToolFixture<TMock, TTarget> {
  mock: TMock;
  target: TTarget;
  session: ToolSession<TTarget>;
  signIn(settings?: object, timeoutMs?: number): Promise<ToolSession<TTarget>>;
}

/**
 * Gives each test a fresh mock with one target, and a session with it.
 *
 * @public
 */
export function setUpTool<
  TSettings,
  TTarget,
  TMock extends ToolMock<unknown, TTarget>,
>(
  type: WatchedToolType<TSettings, TTarget>,
  createMock: () => TMock,
): ToolFixture<TMock, TTarget> {
  const tool = {
    signIn: (settings, timeoutMs) =>
      type.signIn(
        type.settingsSchema.parse({
          ...(tool.mock.settings as object),
          ...settings,
        }),
        createToolHttp({ signal: new AbortController().signal, timeoutMs }),
      ),
  } as ToolFixture<TMock, TTarget>;
  beforeEach(async () => {
    tool.mock = await createMock().start();
    tool.target = tool.mock.addTarget('Sales');
    tool.session = await tool.signIn();
  });
  afterEach(() => tool.mock.close());
  return tool;
}

const HOUR = 3_600_000;
const T0 = Date.parse('2026-03-02T06:00:00Z');

/**
 * What the backend relies on in every tool's module.
 *
 * @public
 */
export function describeToolContract<TSettings, TTarget>(options: {
  name: string;
  module: BackendFeature;
  type: WatchedToolType<TSettings, TTarget>;
  createMock(): ToolMock<TSettings, TTarget>;
  /** The setting that holds the password. */
  secret: keyof TSettings & string;
  /** How it says the mock's schedule of 06:30 UTC daily. */
  dailySchedule: unknown;
  /** How a cancelled run ends. */
  cancelled?: 'cancelled' | 'failed';
  /** The field of a listed run that holds its end. */
  endField: string;
  /** False where each request carries the password. */
  hasTokens?: boolean;
  /** False where the session has no `discover`. */
  discovers?: boolean;
}): void {
  const {
    type,
    secret,
    cancelled = 'cancelled',
    hasTokens = true,
    discovers = true,
  } = options;

  describe(`${options.name} keeps the contract of a watched tool`, () => {
    const tool = setUpTool(type, options.createMock);
    const list = (limit = 20) => tool.session.listRuns(tool.target, limit);
    const get = (id: string) => tool.session.getRun(tool.target, id);
    const addHistory = (count: number) =>
      Array.from({ length: count }, (_, hour) =>
        tool.mock.addRun(tool.target, { finishedAt: T0 + hour * HOUR }),
      );

    it('registers its type', async () => {
      const addWatchedToolType = jest.fn();
      const backend = await startTestBackend({
        extensionPoints: [
          [dataRefreshSourcesExtensionPoint, { addWatchedToolType }],
        ],
        features: [options.module],
      });
      await backend.stop();
      expect(addWatchedToolType.mock.calls).toEqual([[type]]);
    });

    it('refuses unknown keys, and echoes no value', () => {
      const { settings } = tool.mock;
      for (const [schema, valid] of [
        [type.settingsSchema, settings],
        [type.targetSchema, tool.target],
      ] as const) {
        expect(schema.safeParse(valid).success).toBe(true);
        for (const key of ['extra', ...Object.keys(valid as object)]) {
          const { error } = schema.safeParse({ ...valid, [key]: ['hunter2'] });
          expect(error?.message).toEqual(
            expect.not.stringContaining('hunter2'),
          );
          expect(error).toBeDefined();
        }
      }
      expect(type.secrets(settings)).toContain(settings[secret]);
    });

    it('reports a wrong password as unauthorized', async () => {
      await expect(tool.signIn({ [secret]: 'wrong' })).rejects.toMatchObject({
        kind: 'unauthorized',
      });
    });

    it('reports an expired session, and works after a new sign-in', async () => {
      addHistory(1);
      if (hasTokens) {
        tool.mock.expireTokens();
      } else {
        tool.mock.script({ status: 401 });
      }
      await expect(list()).rejects.toMatchObject({ kind: 'unauthorized' });
      tool.session = await tool.signIn();
      expect(await list()).toHaveLength(1);
    });

    it('lists nothing for a target that never ran, whatever others did', async () => {
      tool.mock.addRun(tool.mock.addTarget('Sales'));
      expect(await list()).toEqual([]);
    });

    it.each([
      ['running', 'running'],
      ['succeeded', 'succeeded'],
      ['failed', 'failed'],
      ['cancelled', cancelled],
    ] as const)('reports a %s run as %s', async (given, status) => {
      const finishedAt = given === 'running' ? undefined : T0 + HOUR;
      const { id } = tool.mock.addRun(tool.target, {
        status: given,
        startedAt: T0,
        finishedAt,
      });
      for (const run of [(await list())[0], await get(id)]) {
        expect(run).toMatchObject({ id, status, startedAt: T0 });
        expect(run?.finishedAt).toBe(finishedAt);
        expect(run?.rowsLanded).toBeUndefined();
      }
    });

    it.each(['Paused', 'constructor'])(
      'never takes the status %s for a success',
      async toolStatus => {
        const run = tool.mock.addRun(tool.target, {
          status: 'running',
          toolStatus,
        });
        expect([...(await list()), await get(run.id)]).toMatchObject([
          { status: 'running' },
          { status: 'running' },
        ]);
        tool.mock.advance(run, 'succeeded');
        const failed = {
          status: 'failed',
          message: expect.stringContaining(toolStatus),
        };
        expect([...(await list()), await get(run.id)]).toMatchObject([
          failed,
          failed,
        ]);
      },
    );

    it('lists the newest runs of a long history', async () => {
      const newest = addHistory(130).slice(-20);
      expect((await list()).map(run => run.id).sort()).toEqual(
        newest.map(run => run.id).sort(),
      );
    });

    it('takes one request for an idle poll', async () => {
      addHistory(30);
      await list(100);
      const before = tool.mock.requests.length;
      expect(await list()).toHaveLength(20);
      expect(tool.mock.requests).toHaveLength(before + 1);
    });

    it('does not drop an entry that it cannot read', async () => {
      addHistory(1);
      tool.mock.addRun(tool.target, {
        status: 'failed',
        fields: { [options.endField]: 'soon' },
      });
      await expect(list()).rejects.toMatchObject({ kind: 'malformed' });
    });

    it('follows the run that it started, which may show up late', async () => {
      addHistory(1);
      tool.mock.onTrigger = { hidden: true };
      const id = await tool.session.trigger(tool.target);
      const [, run] = tool.mock.runsOf(tool.target);
      expect(id).toBe(run.id);
      expect(await get(id)).toBeUndefined();
      tool.mock.advance(run, 'failed');
      expect(await get(id)).toMatchObject({ id, status: 'failed' });
    });

    it('cancels an open run', async () => {
      const id = await tool.session.trigger(tool.target);
      await tool.session.cancel(tool.target, id);
      expect(await get(id)).toMatchObject({ status: cancelled });
    });

    it('leaves a finished run as it is when asked to cancel it', async () => {
      const [{ id }] = addHistory(1);
      await expect(tool.session.cancel(tool.target, id)).rejects.toMatchObject({
        kind: 'refused',
      });
      expect(await get(id)).toMatchObject({ status: 'succeeded' });
    });

    it('reads the schedule, and notices when it is switched off', async () => {
      const read = () => tool.session.getSchedule(tool.target);
      expect(await read()).toEqual({ switchedOff: false });
      tool.mock.setSchedule(tool.target, '06:30');
      const { nextRunAt = T0 + HOUR / 2, ...daily } = await read();
      expect(daily).toEqual({
        schedule: options.dailySchedule,
        switchedOff: false,
      });
      expect(new Date(nextRunAt).toISOString()).toContain('T06:30:00');
      tool.mock.switchOff(tool.target);
      expect(await read()).toMatchObject({ switchedOff: true });
    });

    it('lists targets beyond the first page', async () => {
      const added = Array.from({ length: 120 }, () => tool.mock.addTarget());
      const targets = await tool.session.listTargets();
      expect(targets.map(({ target }) => target)).toEqual([
        tool.target,
        ...added,
      ]);
      expect(targets[0].title).toContain('Sales');
    });

    if (discovers) {
      describeDiscoveryContract({
        mock: () => tool.mock,
        async prepare() {
          const session = await tool.signIn();
          return () => session.discover!();
        },
        add: title => tool.mock.addTarget(title),
        rename: (target, title) => tool.mock.rename(target, title),
      });

      it('discovers a target as watched, and whether it is switched off', async () => {
        const discover = async () => (await tool.session.discover!()).items;
        tool.mock.setSchedule(tool.target, '06:30');
        tool.mock.switchOff(tool.target);
        expect(await discover()).toMatchObject([
          {
            title: 'Sales',
            refresh: { kind: 'watched', target: tool.target },
            switchedOff: true,
          },
        ]);
        tool.mock.setSchedule(tool.target, '06:30');
        const [item] = await discover();
        expect(item.switchedOff).toBe(false);
        addHistory(1);
        expect(await discover()).toEqual([item]);
      });
    }

    it('is refused a target that the tool does not have', async () => {
      const missing = options.createMock().addTarget();
      await expect(tool.session.listRuns(missing, 20)).rejects.toMatchObject({
        kind: 'refused',
      });
    });

    it.each(['..', '../../x', 'a/b?c#d', '%2e%2e'])(
      'cannot be steered by the target %s',
      async value => {
        const { requests } = tool.mock;
        const depths = async (target: TTarget) => {
          requests.length = 0;
          await tool.session.getSchedule(target).catch(() => {});
          return requests.slice(0, 1).map(({ path }) => path.split('/').length);
        };
        const [usual] = await depths(tool.target);
        const odd = Object.fromEntries(
          Object.keys(tool.target as object).map(key => [key, value]),
        );
        expect(type.targetSchema.safeParse(odd).success).toBe(false);
        expect(await depths(odd as TTarget)).toEqual(
          value === '..' ? [] : [usual],
        );
      },
    );

    it.each([
      [
        '429',
        { status: 429, headers: { 'retry-after': '90' } },
        { kind: 'rate_limited', options: { retryAfterMs: 90_000 } },
      ],
      ['503', { status: 503, text: '<h1>Down</h1>' }, { kind: 'unreachable' }],
      ['HTML', { text: '<h1>Sign in</h1>' }, { kind: 'malformed' }],
      ['an empty object', { json: {} }, { kind: 'malformed' }],
    ])('rejects every read that gets %s', async (_, reply, error) => {
      const [{ id }] = addHistory(1);
      await list();
      tool.mock.outage = reply;
      for (const read of [
        () => list(),
        () => get(id),
        () => tool.session.getSchedule(tool.target),
        () => tool.session.listTargets(),
        ...(discovers ? [() => tool.session.discover!()] : []),
        () => tool.signIn(),
      ]) {
        await expect(read()).rejects.toMatchObject(error);
      }
    });

    it('gives up on a tool that hangs', async () => {
      tool.mock.outage = { hang: 'headers' };
      await expect(tool.signIn({}, 50)).rejects.toMatchObject({
        kind: 'unreachable',
      });
    });
  });
}
