import { createToolHttp } from 'backstage-plugin-data-refresh-node';
import powerBiModule from '.';
import {
  describeToolContract,
  setUpTool,
  type MockRun,
} from 'backstage-plugin-data-refresh-node/testUtils';
import { PowerBiMock } from './__testUtils__/PowerBiMock';
import { powerBiToolType } from './powerBiToolType';

const DAYS = [
  'Sunday',
  'Monday',
  'Tuesday',
  'Wednesday',
  'Thursday',
  'Friday',
  'Saturday',
];

describeToolContract({
  name: 'Power BI',
  module: powerBiModule,
  type: powerBiToolType,
  createMock: () => new PowerBiMock(),
  secret: 'clientSecret',
  dailySchedule: { times: ['06:30'], days: DAYS, timezone: 'UTC' },
  endField: 'endTime',
});

describe('the traps of Power BI', () => {
  const tool = setUpTool(powerBiToolType, () => new PowerBiMock());
  const list = (limit = 20) => tool.session.listRuns(tool.target, limit);
  const read = (fields: Partial<MockRun>) =>
    tool.session.getRun(tool.target, tool.mock.addRun(tool.target, fields).id);

  it.each([
    ['Unknown', /"Unknown"/],
    ['Disabled', /disabled/],
  ])(
    'counts a refresh that ended as %s as failed',
    async (toolStatus, message) => {
      expect(await read({ toolStatus })).toMatchObject({
        status: 'failed',
        message: expect.stringMatching(message),
      });
    },
  );

  it.each([
    ['{"errorCode":"NoCredentials"}', 'NoCredentials'],
    [
      '{"errorCode":"Processing","errorDescription":"No such column"}',
      'Processing: No such column',
    ],
    ['{cut sho', '{cut sho'],
  ])('reads the exception %s', async (serviceExceptionJson, message) => {
    expect(
      await read({ status: 'failed', fields: { serviceExceptionJson } }),
    ).toMatchObject({ status: 'failed', message });
  });

  it('counts the two entries of one attempt once, and asks no detail of a scheduled refresh', async () => {
    tool.mock.requests.length = 0;
    expect(await read({})).toMatchObject({ attempt: 1 });
    expect(tool.mock.requests).toHaveLength(1);
  });

  it('keeps a failure that has no request id', async () => {
    tool.mock.addRun(tool.target, {
      status: 'failed',
      fields: { requestId: undefined },
    });
    const [run] = await list();
    expect(run.status).toBe('failed');
    expect(await tool.session.getRun(tool.target, run.id)).toEqual(run);
  });

  it('picks the newest whatever the order', async () => {
    const value = ['01', '03', '02'].map(day => ({
      requestId: day,
      status: 'Failed',
      startTime: `2026-03-${day}T06:00:00Z`,
    }));
    tool.mock.script({ json: { value } });
    expect(await list(1)).toMatchObject([{ id: '03' }]);
  });

  it('reads a queued refresh from the 202 of its detail', async () => {
    const run = await read({
      status: 'queued',
      createdAt: 5000,
      streams: [{ name: 'Orders' }],
    });
    expect(run).toMatchObject({
      status: 'queued',
      queuedAt: 5000,
      startedAt: undefined,
      streams: [{ name: 'Orders', state: 'pending' }],
    });
  });

  it('gives a table the worst state of its partitions, in any case', async () => {
    const run = await read({
      status: 'failed',
      streams: [
        { name: 'Orders/2025', toolStatus: 'Completed' },
        { name: 'Orders/2026', toolStatus: 'timedOut' },
        { name: 'Dates', toolStatus: 'completed' },
      ],
      fields: {
        messages: [
          { type: 'Error', message: 'Out of time' },
          { type: 'Warning', message: 'A measure is broken' },
        ],
      },
    });
    expect(run).toMatchObject({
      message: 'Out of time',
      warnings: ['A measure is broken'],
    });
    expect(run?.streams).toEqual([
      { name: 'Orders', state: 'failed' },
      { name: 'Dates', state: 'succeeded' },
    ]);
  });

  const ORDERS = [{ name: 'Orders' }];

  it.each([
    { streams: ORDERS, fields: { type: 'Calculate' } },
    { streams: ORDERS, fields: { type: 'defragment' } },
    { kind: 'ViaXmlaEndpoint', fields: { type: 'Calculate' } },
    { kind: 'OnDemandTraining' },
  ])('takes %j for no refresh', async fields => {
    const { id } = tool.mock.addRun(tool.target, { status: 'failed' });
    expect(await read(fields)).toMatchObject({ status: 'cancelled' });
    expect(await list(1)).toMatchObject([{ id }]);
  });

  it('reports cleared values as missing data', async () => {
    await read({ streams: ORDERS, fields: { type: 'ClearValues' } });
    expect(await list()).toMatchObject([
      {
        status: 'failed',
        message: expect.stringContaining('cleared'),
        streams: [{ name: 'Orders', state: 'failed' }],
      },
    ]);
  });

  it('takes only a standard refresh to cover every table', async () => {
    expect((await read({}))?.partial).toBeUndefined();
    expect((await read({ streams: ORDERS }))?.partial).toBe(true);
  });

  it('takes no table for refreshed whose transaction was rolled back', async () => {
    const run = await read({
      status: 'failed',
      streams: [{ name: 'Orders' }, { name: 'Dates', toolStatus: 'Completed' }],
      fields: { commitMode: 'Transactional' },
    });
    expect(run?.streams?.map(({ state }) => state)).toEqual([
      'failed',
      'failed',
    ]);
  });

  it('takes no table for refreshed while one of its partitions is broken', async () => {
    const stateAfter = async (
      name: string,
      status: MockRun['status'] = 'succeeded',
    ) => (await read({ status, streams: [{ name }] }))?.streams?.[0].state;
    expect(await stateAfter('Orders/2025', 'failed')).toBe('failed');
    expect(await stateAfter('Orders/2026')).toBe('cancelled');
    expect(await stateAfter('Orders/2025')).toBe('succeeded');

    await stateAfter('Orders/2025', 'failed');
    await read({});
    expect(await stateAfter('Orders/2026')).toBe('succeeded');
  });

  it('counts no success of unknown type, and asks for its detail again', async () => {
    tool.mock.addRun(tool.target, { streams: ORDERS });
    tool.mock.script(undefined, { status: 404 });
    expect(await list()).toEqual([]);
    expect(await list()).toMatchObject([{ status: 'succeeded' }]);
  });

  it('reads each detail once, however often it signs in', async () => {
    const { settings } = tool.mock;
    const http = createToolHttp({ signal: new AbortController().signal });
    [1, 2, 3].forEach(() => tool.mock.addRun(tool.target, { streams: ORDERS }));
    for (const requests of [4, 1]) {
      const session = await powerBiToolType.signIn(settings, http);
      tool.mock.requests.length = 0;
      await session.listRuns(tool.target, 20);
      expect(tool.mock.requests).toHaveLength(requests);
    }
  });

  it('says that it cannot read a schedule of some days with no times', async () => {
    tool.mock.setSchedule(tool.target, { days: ['Friday'], times: [] });
    expect(await tool.session.getSchedule(tool.target)).toEqual({
      unreadable: true,
      switchedOff: false,
    });
  });

  it('reports a refresh whose detail is refused', async () => {
    tool.mock.script(undefined, { status: 403 });
    expect(await read({ status: 'failed', streams: [] })).toMatchObject({
      status: 'failed',
    });
  });

  it.each<Record<string, string>>([
    {
      location: '/v1.0/myorg/groups/g/datasets/d/refreshes/b-2',
      requestid: 'other',
    },
    { requestid: 'b-2' },
    { 'x-ms-request-id': 'b-2' },
  ])('takes the id of a new refresh from %j', async headers => {
    tool.mock.script({ status: 202, headers });
    expect(await tool.session.trigger(tool.target)).toBe('b-2');
  });

  it('does not guess the id of a new refresh', async () => {
    tool.mock.script({ status: 202 });
    await expect(tool.session.trigger(tool.target)).rejects.toMatchObject({
      kind: 'malformed',
    });
  });

  it('is refused a second refresh, and the cancelling of a scheduled one', async () => {
    const { id } = tool.mock.addRun(tool.target, { status: 'running' });
    await expect(tool.session.trigger(tool.target)).rejects.toThrow(
      'already refreshing',
    );
    await expect(tool.session.cancel(tool.target, id)).rejects.toMatchObject({
      kind: 'refused',
    });
  });

  it.each([
    [403, 'TokenExpired', 'unauthorized'],
    [401, 'PowerBINotAuthorizedException', 'refused'],
    [404, 'PowerBIEntityNotFound', 'refused'],
  ])('takes a %d with the code %s as %s', async (status, code, kind) => {
    tool.mock.script({
      status,
      json: { error: { code, 'pbi.error': { code } } },
    });
    await expect(list()).rejects.toMatchObject({ kind });
  });

  it('takes a 400 from Entra ID for a refused sign-in', async () => {
    tool.mock.script({ status: 400, json: { error: 'unauthorized_client' } });
    await expect(tool.signIn()).rejects.toMatchObject({ kind: 'unauthorized' });
  });

  it.each([
    [
      {
        days: ['Friday'],
        times: ['05:00'],
        localTimeZoneId: 'GMT Standard Time',
      },
      { days: ['Friday'], times: ['05:00'], timezone: 'GMT Standard Time' },
    ],
    [{ days: DAYS, times: [] }, { every: '24h' }],
    [{ frequency: 30, days: [], times: [] }, { every: '30m' }],
  ])('reads the schedule %j', async (given, schedule) => {
    tool.mock.setSchedule(tool.target, given);
    expect(await tool.session.getSchedule(tool.target)).toEqual({
      schedule,
      switchedOff: false,
    });
  });
});
