import airflowModule from '.';
import {
  describeToolContract,
  setUpTool,
} from 'backstage-plugin-data-refresh-node/testUtils';
import { AirflowMock } from './__testUtils__/AirflowMock';
import { airflowToolType } from './airflowToolType';

const T0 = Date.parse('2026-03-02T06:00:00Z');

describe.each([2, 3] as const)('Airflow %d', version => {
  describeToolContract({
    name: 'It',
    module: airflowModule,
    type: airflowToolType,
    createMock: () => new AirflowMock(version),
    secret: 'password',
    dailySchedule: { cron: '30 6 * * *', timezone: 'UTC' },
    cancelled: 'failed',
    endField: 'end_date',
    hasTokens: version === 3,
  });

  describe('its traps', () => {
    const tool = setUpTool(airflowToolType, () => new AirflowMock(version));
    const list = (limit = 20) => tool.session.listRuns(tool.target, limit);
    const read = (fields: Parameters<AirflowMock['addRun']>[1]) =>
      tool.session.getRun(
        tool.target,
        tool.mock.addRun(tool.target, fields).id,
      );
    const scheduleOf = (fields: { timezone?: string }) => {
      tool.mock.serverTimezone = fields.timezone ?? 'UTC';
      tool.mock.setSchedule(tool.target, fields);
      return tool.session.getSchedule(tool.target);
    };
    const cron = (value: string) =>
      version === 2
        ? { schedule_interval: { __type: 'CronExpression', value } }
        : { timetable_summary: value };

    it('encodes the colons and plus of a run id', async () => {
      await read({ id: 'scheduled__2026-01-08T00:45:00+00:00' });
      expect(tool.mock.requests.at(-1)?.path).toContain(
        '/scheduled__2026-01-08T00%3A45%3A00%2B00%3A00/',
      );
    });

    it('refuses the id that means every DAG', () => {
      expect(airflowToolType.targetSchema.safeParse({ dag: '~' }).success).toBe(
        false,
      );
    });

    it('reopens a run that was cleared, though it keeps its old times', async () => {
      const run = await read({
        status: 'queued',
        startedAt: T0,
        finishedAt: T0 + 1000,
      });
      expect([run?.status, run?.startedAt, run?.finishedAt]).toEqual([
        'queued',
        undefined,
        undefined,
      ]);
    });

    it('lists a new run whose date is before those of earlier runs', async () => {
      tool.mock.addRun(tool.target, { kind: 'manual' });
      const { id } = tool.mock.addRun(tool.target, {
        status: 'failed',
        createdAt: T0,
      });
      expect(await list(1)).toMatchObject([{ id }]);
    });

    it('looks past backfills for the latest run', async () => {
      const { id } = tool.mock.addRun(tool.target, {
        status: 'failed',
        finishedAt: T0,
      });
      [1, 2, 3].forEach(() =>
        tool.mock.addRun(tool.target, { kind: 'backfill' }),
      );
      expect(await list(2)).toMatchObject([{ id, status: 'failed' }]);
    });

    it('takes one request to poll a DAG that never ran', async () => {
      await list();
      tool.mock.requests.length = 0;
      await list();
      expect(tool.mock.requests).toHaveLength(1);
    });

    it('reports every state of a task, over pages that the server caps', async () => {
      const states = Object.entries({
        none: 'pending',
        scheduled: 'pending',
        queued: 'pending',
        running: 'running',
        up_for_retry: 'running',
        up_for_reschedule: 'running',
        deferred: 'running',
        restarting: 'running',
        success: 'succeeded',
        failed: 'failed',
        upstream_failed: 'cancelled',
        skipped: 'cancelled',
        novel: 'running',
      });
      tool.mock.maximumPageLimit = 5;
      const run = await read({
        status: 'running',
        streams: states.map(([toolStatus], index) => ({
          name: `load[${index}]`,
          toolStatus,
        })),
      });
      expect(run?.streams?.map(({ state }) => state)).toEqual(
        states.map(([, state]) => state),
      );
    });

    it('pages to the end when no total is given', async () => {
      const page = (...ids: string[]) => ({
        json: { dags: ids.map(id => ({ dag_id: id })), total_entries: null },
      });
      tool.mock.script(page('a'), page('b'), page());
      expect(await tool.session.listTargets()).toMatchObject([
        { title: 'a' },
        { title: 'b' },
      ]);
    });

    const tasks = (states: Record<string, string>) =>
      Object.entries(states).map(([name, toolStatus]) => ({
        name,
        toolStatus,
      }));

    it.each(['succeeded', 'failed'] as const)(
      'names the failed tasks of a run that %s, and takes no open one for a success',
      async status => {
        const streams = tasks({ a: 'failed', 'b[0]': 'novel', c: 'none' });
        expect(await read({ status, streams })).toMatchObject({
          status,
          message: 'Failed tasks: a, b[0]',
          streams: [
            { state: 'failed' },
            { state: 'failed' },
            { state: 'cancelled' },
          ],
        });
      },
    );

    it('takes a success whose tasks were all skipped for no refresh', async () => {
      const streams = tasks({ load: 'skipped', notify: 'skipped' });
      expect(await read({ streams })).toMatchObject({
        status: 'cancelled',
        warnings: ['Every task was skipped'],
      });
    });

    it('leaves out removed tasks, and those skipped because nothing failed', async () => {
      tool.mock.triggerRules = { branch: 'all_success', watcher: 'one_failed' };
      const streams = tasks({
        load: 'success',
        old: 'removed',
        branch: 'skipped',
        watcher: 'skipped',
      });
      expect((await read({ streams }))?.streams).toMatchObject([
        { name: 'load', state: 'succeeded' },
        { name: 'branch', state: 'cancelled' },
      ]);
    });

    it('loses no failed task between pages that overlap', async () => {
      const page = (total: number, ...ids: string[]) => ({
        json: {
          task_instances: ids.map(id => ({
            task_id: id,
            state: id === 'c' ? 'failed' : 'success',
          })),
          total_entries: total,
        },
      });
      tool.mock.script(
        undefined,
        page(3, 'a', 'b'),
        page(3, 'a'),
        page(1, 'c'),
      );
      expect((await read({}))?.message).toBe('Failed tasks: c');
      expect(tool.mock.requests.at(-1)?.query.get('state')).toBe('failed');
    });

    it('dates an old run that was cleared, and has succeeded, before newer ones', async () => {
      const old = tool.mock.addRun(tool.target, { finishedAt: T0 });
      tool.mock.addRun(tool.target, {
        status: 'failed',
        finishedAt: T0 + 1000,
      });
      tool.mock.advance(old, 'succeeded', { startedAt: T0 + 2000 });
      expect([
        (await list())[1],
        await tool.session.getRun(tool.target, old.id),
      ]).toMatchObject([{ startedAt: T0 }, { startedAt: T0 }]);
    });

    it('takes a 403 for a missing permission, and a 409 for a refusal', async () => {
      tool.mock.script(
        { status: 403, json: { detail: 'Forbidden' } },
        { status: 409 },
      );
      await expect(list()).rejects.toMatchObject({ kind: 'refused' });
      await expect(tool.session.trigger(tool.target)).rejects.toMatchObject({
        kind: 'refused',
      });
    });

    it.each([
      [
        { ...cron('0 6 * * MON-FRI'), timezone: "Timezone('Europe/Lisbon')" },
        { cron: '0 6 * * MON-FRI', timezone: 'Europe/Lisbon' },
      ],
      [
        { ...cron('@daily'), timezone: 'Asia/Tokyo' },
        { cron: '0 0 * * *', timezone: 'Asia/Tokyo' },
      ],
      [
        version === 2
          ? {
              schedule_interval: {
                __type: 'TimeDelta',
                days: 1,
                seconds: 1800,
                microseconds: 0,
              },
            }
          : { timetable_summary: '1 day, 0:30:00' },
        { every: '1470m' },
      ],
      [
        { ...cron('5/15 * * * *'), timezone: 'CET' },
        { cron: '5/15 * * * *', timezone: 'Europe/Brussels' },
      ],
      [cron('0 16 */2 * SAT'), { cron: '0 16 1-31/2 * SAT', timezone: 'UTC' }],
      [cron('0 16 */2 * *'), { cron: '0 16 */2 * *', timezone: 'UTC' }],
      [cron('Asset or @daily'), { cron: '0 0 * * *', timezone: 'UTC' }],
      [cron(version === 2 ? 'Dataset' : 'Asset'), { after: 'upstream' }],
      [cron('@once'), undefined],
    ])('reads the schedule %j', async (fields, schedule) => {
      expect(await scheduleOf(fields)).toEqual({
        schedule,
        switchedOff: false,
      });
    });

    it.each([
      { ...cron('@daily'), timezone: 'FixedTimezone(3600, name="+01:00")' },
      cron('3 events'),
      cron('@continuous'),
      { schedule_interval: { __type: 'RelativeDelta', months: 1, days: 1 } },
    ])('says that it cannot read the schedule %j', async fields => {
      expect(await scheduleOf(fields)).toEqual({
        unreadable: true,
        switchedOff: false,
      });
    });

    it.each([
      version === 2 ? 'next_dagrun_create_after' : 'next_dagrun_run_after',
      'next_dagrun_data_interval_end',
    ])(
      'gives %s as the next run, in one request after the first',
      async key => {
        const fields = { ...cron('0 6 * * *'), [key]: '2026-03-02T11:00:00Z' };
        await scheduleOf(fields);
        tool.mock.requests.length = 0;
        expect(await scheduleOf(fields)).toMatchObject({
          nextRunAt: Date.parse('2026-03-02T11:00:00Z'),
        });
        expect(tool.mock.requests).toHaveLength(1);
      },
    );

    it.each([
      version === 2 ? { is_active: false } : { is_stale: true },
      { has_import_errors: true },
    ])(
      'counts %j as switched off, though the details are gone',
      async fields => {
        tool.mock.script(undefined, { status: 404 });
        expect(await scheduleOf({ ...cron('@daily'), ...fields })).toEqual({
          unreadable: true,
          switchedOff: true,
        });
      },
    );
  });
});

describe('Airflow 3 after a restart', () => {
  const tool = setUpTool(airflowToolType, () => new AirflowMock(3));

  it('takes the 403 of an invalid token for a lost sign-in', async () => {
    tool.mock.restart();
    await expect(tool.session.listRuns(tool.target, 20)).rejects.toMatchObject({
      kind: 'unauthorized',
    });
  });
});
