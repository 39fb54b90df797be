import airflowModule, { airflowToolType } from '.';
import { AirflowMock } from './__testUtils__/AirflowMock';
import { describeToolContract, setUpTool } from './__testUtils__/contract';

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
    const scheduleOf = (fields: object) => {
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
        removed: 'cancelled',
        novel: 'failed',
      });
      tool.mock.maximumPageLimit = 5;
      const run = await read({
        status: 'failed',
        streams: states.map(([toolStatus], index) => ({
          name: `load[${index}]`,
          toolStatus,
        })),
      });
      expect(run?.streams?.map(({ state }) => state)).toEqual(
        states.map(([, state]) => state),
      );
      expect(run?.message).toBe('Failed tasks: load[9], load[13]');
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

    it.each([
      ['failed', 'success', 'Failed tasks: load'],
      ['skipped', 'skipped', 'Every task was skipped'],
    ])(
      'warns of a success whose tasks are %s and %s',
      async (load, notify, warning) => {
        const streams = [
          { name: 'load', toolStatus: load },
          { name: 'notify', toolStatus: notify },
        ];
        expect(await read({ streams })).toMatchObject({
          status: 'succeeded',
          warnings: [warning],
        });
      },
    );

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
        { ...cron('@daily'), timezone: 'FixedTimezone(3600, name="+01:00")' },
        undefined,
      ],
      [cron('5/15 * * * *'), { cron: '5-59/15 * * * *', timezone: 'UTC' }],
      [cron('@once'), undefined],
      [cron('Triggered by datasets or assets'), undefined],
      [
        { schedule_interval: { __type: 'RelativeDelta', months: 1, days: 1 } },
        undefined,
      ],
    ])('reads the schedule %j', async (fields, schedule) => {
      expect(await scheduleOf(fields)).toEqual({
        schedule,
        switchedOff: false,
      });
    });

    it.each([
      version === 2 ? { is_active: false } : { is_stale: true },
      { has_import_errors: true },
    ])(
      'counts %j as switched off, though the details are gone',
      async fields => {
        tool.mock.script(undefined, { status: 404 });
        expect(await scheduleOf({ ...cron('@daily'), ...fields })).toEqual({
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
