import airbyteModule from '.';
import {
  describeToolContract,
  setUpTool,
  type MockRun,
} from 'backstage-plugin-data-refresh-node/testUtils';
import { AirbyteMock } from './__testUtils__/AirbyteMock';
import { airbyteToolType } from './airbyteToolType';

describeToolContract({
  name: 'Airbyte',
  module: airbyteModule,
  type: airbyteToolType,
  createMock: () => new AirbyteMock(),
  secret: 'clientSecret',
  dailySchedule: { cron: '30 6 * * *', timezone: 'UTC' },
  endField: 'lastUpdatedAt',
});

describe('the traps of Airbyte', () => {
  const tool = setUpTool(airbyteToolType, () => new AirbyteMock());
  const list = (limit = 20) => tool.session.listRuns(tool.target, limit);
  const add = (fields: Partial<MockRun> = {}) =>
    tool.mock.addRun(tool.target, fields);
  const read = (fields: Partial<MockRun>) =>
    tool.session.getRun(tool.target, add(fields).id);

  it.each([
    ['pending', 'queued'],
    ['queued', 'queued'],
    ['incomplete', 'running'],
  ])('keeps a job that is %s open', async (toolStatus, status) => {
    const run = await read({ toolStatus });
    expect([run?.status, run?.finishedAt]).toEqual([status, undefined]);
  });

  it('takes no job of an unknown kind for fresh data, however many', async () => {
    const { id } = add({ kind: 'refresh', status: 'failed' });
    [1, 2, 3].forEach(() => add({ kind: 'vacuum' }));
    expect(await list(2)).toMatchObject([{ id, status: 'failed' }]);
  });

  it.each([
    ['clear', 'succeeded'],
    ['reset', 'succeeded'],
    ['clear', 'cancelled'],
  ] as const)('reports a %s that %s as missing data', async (kind, status) => {
    const run = await read({ kind, status, streams: [{ name: 'users' }] });
    const cleared = {
      status: 'failed',
      message: expect.stringContaining('cleared'),
    };
    expect(await list()).toMatchObject([cleared]);
    expect(run).toMatchObject({
      ...cleared,
      streams: [{ name: 'users', state: 'failed' }],
    });
  });

  it('keeps a failure of an unknown kind', async () => {
    add({ kind: 'vacuum', status: 'failed' });
    expect(await list()).toMatchObject([{ status: 'failed' }]);
  });

  it('only ever starts a sync, and says why it cannot', async () => {
    await tool.session.trigger(tool.target);
    await expect(tool.session.trigger(tool.target)).rejects.toThrow(
      'already syncing',
    );
    expect(tool.mock.runsOf(tool.target)).toMatchObject([{ kind: 'sync' }]);
  });

  it('takes no job of another connection', async () => {
    const { id } = add({ fields: { connectionId: 'other' } });
    await expect(list()).rejects.toMatchObject({ kind: 'malformed' });
    expect(await tool.session.getRun(tool.target, id)).toBeUndefined();
  });

  it('tells no statistics from no rows', async () => {
    expect(await read({ streams: [{ name: 'users' }] })).toMatchObject({
      rowsLanded: undefined,
      rowsRead: undefined,
      streams: [{ name: 'users', rows: undefined }],
    });
    expect(await read({ rows: 0 })).toMatchObject({ rowsLanded: 0 });
  });

  it("reports streams, rejected records and the last attempt's failure", async () => {
    const attempt = (externalMessage: string) => ({
      attempt: {
        failureSummary: { failures: [{ externalMessage, stacktrace: 'at x' }] },
      },
    });
    const streamAggregatedStats = [
      {
        streamName: 'users',
        streamNamespace: 'crm',
        recordsEmitted: 10,
        recordsCommitted: 8,
        recordsRejected: 2,
      },
      { streamName: 'deals', recordsEmitted: 5, recordsCommitted: 0 },
    ];
    tool.mock.script(undefined, {
      json: {
        job: { streamAggregatedStats },
        attempts: [attempt('Timed out'), attempt('Bad key')],
      },
    });
    expect(await read({ status: 'failed', rows: 8 })).toMatchObject({
      attempt: 2,
      rowsRead: 15,
      rowsLanded: 8,
      message: 'Bad key',
      warnings: ['Records of crm.users that the destination rejected: 2'],
      streams: [
        { name: 'crm.users', state: 'failed', rows: 8 },
        { name: 'deals', state: 'failed', rows: 0 },
      ],
    });
  });

  it.each([{ status: 401 }, { status: 500 }, { text: '<html>' }])(
    'does without a Configuration API that answers %j',
    async reply => {
      tool.mock.script(undefined, reply);
      expect(await read({ rows: 7 })).toMatchObject({
        status: 'succeeded',
        rowsLanded: 7,
      });
    },
  );

  it('passes on a 429 from the Configuration API', async () => {
    tool.mock.script(undefined, { status: 429 });
    await expect(read({})).rejects.toMatchObject({ kind: 'rate_limited' });
  });

  it.each([
    ['/v1', ['/v1/jobs/1']],
    [
      '/api/public/v1/',
      ['/api/public/v1/jobs/1', '/api/v1/jobs/get_without_logs'],
    ],
  ])('takes a URL that ends in %s', async (path, paths) => {
    tool.session = await tool.signIn({ url: tool.mock.url + path });
    tool.mock.requests.length = 0;
    await read({});
    expect(tool.mock.requests.map(request => request.path)).toEqual(paths);
  });

  it.each([
    ['Every 24 HOURS', { every: '1440m' }],
    ['Every 1 MONTHS', { every: '43200m' }],
    ['0 0/15 * * * ?', { cron: '0/15 * * * *', timezone: 'UTC' }],
    [
      '0 0 8 ? * 2-6 Europe/Lisbon',
      { cron: '0 8 * * 1-5', timezone: 'Europe/Lisbon' },
    ],
    ['0 0 8 ? * 1,7 *', { cron: '0 8 * * 0,6', timezone: 'UTC' }],
    ['0 0 8 ? * 6#3', { cron: '0 8 * * 5#3', timezone: 'UTC' }],
    ['0 0 8 ? * WED', { cron: '0 8 * * WED', timezone: 'UTC' }],
    ['0 0 8 ? * L', { cron: '0 8 * * SAT', timezone: 'UTC' }],
    ['0 0 8 15W * ?', { cron: '0 8 15W * *', timezone: 'UTC' }],
    ['0 0 8 * * ? CET', { cron: '0 8 * * *', timezone: 'Europe/Brussels' }],
    ['0 0 22-2 * * ?', { cron: '0 22,23,0,1,2 * * *', timezone: 'UTC' }],
    ['0 50-10/10 8 * * ?', { cron: '50,0,10 8 * * *', timezone: 'UTC' }],
    ['0 0 8 30-2 * ?', { cron: '0 8 30,31,1,2 * *', timezone: 'UTC' }],
    ['0 0 8 ? nov-jan 7-2', { cron: '0 8 * 11,12,1 6,0,1', timezone: 'UTC' }],
    ['0 0 8 ? * FRI-SUN', { cron: '0 8 * * 5,6,0', timezone: 'UTC' }],
    ['0 0 8 * * ? 2026', undefined],
    ['0 0 8 L-3 * ?', undefined],
    ['0 0 8 * * ? Nowhere', undefined],
    ['Every 2 FORTNIGHTS', undefined],
  ])('reads the schedule %s', async (text, schedule) => {
    tool.mock.setSchedule(
      tool.target,
      text.startsWith('Every')
        ? { scheduleType: 'basic', basicTiming: text }
        : { scheduleType: 'cron', cronExpression: text },
    );
    expect(await tool.session.getSchedule(tool.target)).toEqual({
      ...(schedule ? { schedule } : { unreadable: true }),
      switchedOff: false,
    });
  });
});
