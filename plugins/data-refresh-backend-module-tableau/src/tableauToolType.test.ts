import { randomUUID } from 'node:crypto';
import tableauModule, { tableauToolType } from '.';
import { describeToolContract, setUpTool } from './__testUtils__/contract';
import type { MockRun } from './__testUtils__/shared';
import { TableauMock } from './__testUtils__/TableauMock';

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

  it.each([
    [
      'a zone behind UTC',
      cloud('Daily', '2026-03-04T02:20:00Z', '18:20:00', [
        { hours: '24' },
        { weekDay: 'Tuesday' },
        { weekDay: 'Saturday' },
      ]),
      { times: ['02:20'], days: ['Wednesday', 'Sunday'], timezone: 'UTC' },
    ],
    [
      'a zone ahead of UTC',
      cloud('Weekly', '2026-03-01T21:00:00Z', '06:00:00', {
        weekDay: 'Monday',
      }),
      { times: ['21:00'], days: ['Sunday'], timezone: 'UTC' },
    ],
    [
      'a week with no details',
      { frequency: 'Weekly', nextRunAt: '2026-03-02T06:00:00Z' },
      { times: ['06:00'], days: ['Monday'], timezone: 'UTC' },
    ],
    [
      'two tasks',
      ['18', '06'].map(hour => ({
        frequency: 'Daily',
        nextRunAt: `2026-03-02T${hour}:00:00Z`,
      })),
      { times: ['06:00', '18:00'], timezone: 'UTC' },
    ],
    [
      'every four hours',
      cloud('Daily', '2026-03-02T06:00:00Z', '02:00:00', { hours: '4' }),
      { every: '240m' },
    ],
    [
      'office hours',
      cloud(
        'Hourly',
        '2026-03-02T09:00:00Z',
        '09:00:00',
        { minutes: '30' },
        '17:00:00',
      ),
      undefined,
    ],
    [
      'a month',
      cloud('Monthly', '2026-03-24T16:05:00Z', '17:05:00', {
        monthDay: 'Customized Monthly',
      }),
      undefined,
    ],
  ])('reads the schedule of %s', async (_, given, schedule) => {
    tool.mock.setSchedule(tool.target, given);
    expect(await tool.session.getSchedule(tool.target)).toEqual({
      schedule,
      switchedOff: false,
    });
  });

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
