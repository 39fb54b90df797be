import { randomUUID } from 'node:crypto';
import tableauModule from '.';
import {
  describeToolContract,
  setUpTool,
  type MockRun,
} from 'backstage-plugin-data-refresh-node/testUtils';
import { TableauMock } from './__testUtils__/TableauMock';
import { tableauToolType } from './tableauToolType';

const T0 = Date.parse('2026-03-02T06:00:00Z');

describeToolContract({
  name: 'Tableau',
  module: tableauModule,
  type: tableauToolType,
  createMock: () => new TableauMock(),
  secret: 'tokenSecret',
  dailySchedule: { times: ['06:30'], timezone: 'UTC' },
  endField: 'endedAt',
});

describe('the traps of Tableau', () => {
  const tool = setUpTool(tableauToolType, () => new TableauMock());
  const list = (limit = 20, target = tool.target) =>
    tool.session.listRuns(target, limit);
  const add = (fields: Partial<MockRun> = {}) =>
    tool.mock.addRun(tool.target, fields);

  it('loses its session to a second sign-in', async () => {
    await tool.signIn();
    await expect(list()).rejects.toMatchObject({ kind: 'unauthorized' });
  });

  it('tells a workbook from a data source of the same name', async () => {
    const workbook = tool.mock.addTarget('Sales', { workbook: randomUUID() });
    const failed = add({ status: 'failed' });
    const id = await tool.session.trigger(workbook);
    expect(await list()).toMatchObject([{ id: failed.id }]);
    expect(await list(20, workbook)).toMatchObject([{ id, status: 'queued' }]);
    expect(await tool.session.getRun(tool.target, id)).toBeUndefined();
    expect(await tool.session.listTargets()).toContainEqual({
      target: workbook,
      title: 'Finance / Sales',
    });
  });

  it('counts a job that names no subject only if it failed', async () => {
    const fields = { extractRefreshJob: {} };
    const { id } = add({ status: 'failed', fields });
    add({ fields });
    expect(await list()).toMatchObject([{ id }]);
  });

  it.each([
    ['increment_extracts', 1],
    ['refresh_extracts_via_bridge', 1],
    ['single_subscription_notify', 0],
  ])('takes a job of type %s for %d refresh', async (kind, count) => {
    add({ kind });
    expect(await list()).toHaveLength(count);
  });

  it('takes only an incremental refresh for a partial one', async () => {
    const [full, increment] = [add(), add({ kind: 'increment_extracts' })];
    await list();
    const read = ({ id }: MockRun) => tool.session.getRun(tool.target, id);
    expect((await read(full))?.partial).toBeUndefined();
    expect(await read(increment)).toMatchObject({
      partial: true,
      streams: [{ state: 'succeeded' }],
    });
  });

  it("finds a name that holds the filter's separators", async () => {
    tool.mock.rename(tool.target, 'P&L: costs, by [region]');
    const { id } = add();
    expect(await list()).toMatchObject([{ id }]);
  });

  it('follows a rename once it has read the schedule', async () => {
    await list();
    tool.mock.rename(tool.target, 'Revenue');
    const { id } = add({ status: 'failed' });
    await tool.session.getSchedule(tool.target);
    expect(await list()).toMatchObject([{ id }]);
  });

  it('reads every page once, and then only recent jobs', async () => {
    const runs = Array.from({ length: 1005 }, (_, minute) =>
      add({ finishedAt: T0 + minute * 60_000 }),
    );
    expect(await list(2)).toMatchObject([
      { id: runs[1004].id },
      { id: runs[1003].id },
    ]);
    tool.mock.requests.length = 0;
    expect(await list(2)).toHaveLength(2);
    expect(tool.mock.requests).toHaveLength(1);
    expect(await list(3)).toHaveLength(3);
  });

  it.each([
    [{ finishCode: '3' }, 'succeeded'],
    [{ finishCode: 0 }, 'succeeded'],
    [{ finishCode: '1', progress: '100' }, 'failed'],
    [{ finishCode: '' }, 'failed'],
    [{ finishCode: null }, 'failed'],
    [{ finishCode: '0', completedAt: undefined }, 'running'],
  ])('reads a job with %j as %s', async (fields, status) => {
    expect(
      await tool.session.getRun(tool.target, add({ fields }).id),
    ).toMatchObject({ status });
  });

  it("gives a failure's notes as its message", async () => {
    const { id } = add({ status: 'failed', message: 'Login failed' });
    expect(await tool.session.getRun(tool.target, id)).toMatchObject({
      message: 'Login failed',
    });
  });

  it('knows by its code that a refresh is already queued', async () => {
    add({ status: 'queued' });
    await expect(tool.session.trigger(tool.target)).rejects.toThrow(
      'already has a refresh',
    );
  });

  const cloud = (
    frequency: string,
    nextRunAt: string,
    start: string,
    interval: object,
    end = start,
  ) => ({
    frequency,
    nextRunAt,
    frequencyDetails: { start, end, intervals: { interval } },
  });

  const NEXT = '2026-03-04T02:20:00Z';
  const server = (...given: Parameters<typeof cloud>) => ({
    id: randomUUID(),
    ...cloud(...given),
  });
  const scheduleOf = (given: object) => {
    tool.mock.setSchedule(tool.target, given);
    return tool.session.getSchedule(tool.target);
  };

  it.each([
    [
      'some days',
      cloud('Daily', NEXT, '18:20:00', [
        { hours: '24' },
        { weekDay: 'Tuesday' },
        { weekDay: 'Saturday' },
      ]),
      { times: ['18:20'], days: ['Tuesday', 'Saturday'] },
    ],
    [
      'a week on Server',
      server('Weekly', NEXT, '11:20:00', { weekDay: 'Wednesday' }),
      { times: ['11:20'], days: ['Wednesday'] },
    ],
    [
      'two tasks with no details',
      ['2026-03-04T18:00:00Z', NEXT].map(nextRunAt => ({
        frequency: 'Daily',
        nextRunAt,
      })),
      { times: ['02:20', '18:00'] },
    ],
    [
      'two tasks on different days',
      [
        cloud('Weekly', NEXT, '03:20:00', { weekDay: 'Wednesday' }),
        cloud('Weekly', '2026-03-06T02:20:00Z', '03:20:00', {
          weekDay: 'Friday',
        }),
      ],
      { times: ['03:20'], days: ['Wednesday', 'Friday'] },
    ],
    [
      'tasks that differ in both time and days',
      [
        cloud('Weekly', NEXT, '03:20:00', { weekDay: 'Wednesday' }),
        cloud('Weekly', '2026-03-07T09:00:00Z', '10:00:00', {
          weekDay: 'Saturday',
        }),
        cloud('Monthly', '2026-04-01T02:20:00Z', '04:20:00', { monthDay: '1' }),
      ],
      { cron: '20 3 * * Wed; 0 10 * * Sat; 20 4 1 * *' },
    ],
    [
      'a monthly and a daily task',
      [
        cloud('Monthly', NEXT, '17:05:00', { monthDay: 'Customized Monthly' }),
        cloud('Daily', NEXT, '03:20:00', { hours: '24' }),
      ],
      { times: ['03:20'] },
    ],
    [
      'office hours',
      cloud(
        'Hourly',
        NEXT,
        '09:20:00',
        [{ minutes: '30' }, { weekDay: 'Wednesday' }],
        '10:50:00',
      ),
      { times: ['09:20', '09:50', '10:20'], days: ['Wednesday'] },
    ],
    [
      'the night on Server',
      server('Hourly', NEXT, '22:20:00', { hours: '2' }, '04:20:00'),
      { times: ['00:20', '02:20', '22:20'] },
    ],
    [
      'days of the month',
      server('Monthly', NEXT, '02:20:00', [
        { monthDay: '4' },
        { monthDay: 'LastDay' },
      ]),
      { cron: '20 2 4,L * *' },
    ],
    [
      'a weekday of the month',
      cloud('Monthly', NEXT, '02:20:00', {
        monthDay: 'First',
        weekDay: 'Wednesday',
      }),
      { cron: '20 2 * * Wed#1' },
    ],
  ])(
    'reads %s, and leaves the zone to the next run',
    async (_, given, slots) => {
      expect(await scheduleOf(given)).toEqual({
        schedule: { ...slots, timezone: 'UTC' },
        nextRunAt: Date.parse(NEXT),
        switchedOff: false,
      });
    },
  );

  it.each([
    ['Cloud', cloud('Daily', NEXT, '02:00:00', { hours: '4' }), '240m'],
    ['Server', server('Hourly', NEXT, '00:00:00', { hours: '1' }), '60m'],
  ])('reads an interval on %s', async (_, given, every) => {
    expect(await scheduleOf(given)).toEqual({
      schedule: { every },
      switchedOff: false,
    });
  });

  it.each([
    ['a week with no details', { frequency: 'Weekly', nextRunAt: NEXT }],
    [
      'tasks in two time zones',
      [
        cloud('Weekly', NEXT, '03:20:00', { weekDay: 'Wednesday' }),
        cloud('Weekly', '2026-03-07T15:00:00Z', '10:00:00', {
          weekDay: 'Saturday',
        }),
      ],
    ],
    [
      'a customized month',
      cloud('Monthly', NEXT, '17:05:00', { monthDay: 'Customized Monthly' }),
    ],
    [
      'the nights of some days',
      cloud(
        'Hourly',
        NEXT,
        '22:20:00',
        [{ hours: '1' }, { weekDay: 'Tuesday' }],
        '04:20:00',
      ),
    ],
    [
      'an hourly task with no details, though a weekly one has them',
      [
        cloud('Weekly', NEXT, '03:20:00', { weekDay: 'Wednesday' }),
        { frequency: 'Hourly', nextRunAt: NEXT },
      ],
    ],
  ])('says that it cannot read %s', async (_, given) => {
    expect(await scheduleOf(given)).toEqual({
      unreadable: true,
      switchedOff: false,
    });
  });

  it('cannot read a schedule whose details Server keeps from a site administrator', async () => {
    tool.mock.script(undefined, undefined, { status: 403 });
    expect(
      await scheduleOf(server('Hourly', NEXT, '00:00:00', { hours: '1' })),
    ).toEqual({ unreadable: true, switchedOff: false });
  });

  it('sees that Server has suspended a schedule', async () => {
    await scheduleOf(server('Hourly', NEXT, '00:00:00', { hours: '1' }));
    tool.mock.switchOff(tool.target);
    expect(await tool.session.getSchedule(tool.target)).toMatchObject({
      switchedOff: true,
    });
  });

  it.each([
    ['4', false],
    ['5', true],
  ])(
    'takes %s failures in a row on Cloud, which gives no state, as switched off: %s',
    async (consecutiveFailedCount, switchedOff) => {
      const extractRefresh = {
        consecutiveFailedCount,
        datasource: { id: Object.values(tool.target)[0] },
        schedule: cloud('Daily', NEXT, '02:00:00', { hours: '4' }),
      };
      tool.mock.script(undefined, {
        json: { tasks: { task: { extractRefresh } } },
      });
      expect(await tool.session.getSchedule(tool.target)).toMatchObject({
        switchedOff,
      });
    },
  );

  it("is not upset by tasks that lack a target or a schedule, or by another's odd one", async () => {
    const tasks = [
      { schedule: { state: 'Suspended' } },
      { datasource: { id: Object.values(tool.target)[0] } },
      { workbook: { id: 'other' }, schedule: { nextRunAt: 'never' } },
    ];
    tool.mock.script(undefined, {
      json: {
        tasks: { task: tasks.map(extractRefresh => ({ extractRefresh })) },
      },
    });
    expect(await tool.session.getSchedule(tool.target)).toEqual({
      switchedOff: false,
    });
  });
});
