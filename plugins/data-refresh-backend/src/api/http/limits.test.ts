import { gzipSync } from 'node:zlib';
import { range } from 'lodash';
import request from 'supertest';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal } from '../../__testUtils__/TestPortal';
import { DAY, toIso } from '../../platform/time';

const MB = 1024 ** 2;
const JOB = pathOf('job');
const EVENT = {
  eventType: 'COMPLETE',
  eventTime: '2027-01-04T07:00:00Z',
  run: { runId: 'a' },
  job: { namespace: 'etl', name: 'load' },
};
const ARTIFACT = {
  metadata: {
    dbt_schema_version: 'https://schemas.getdbt.com/dbt/run-results/v6.json',
    generated_at: '2027-01-04T07:00:00Z',
  },
  args: { which: 'build' },
  results: [{ unique_id: 'model.shop.orders', status: 'success' }],
};

function refusal({ status, body }) {
  return `${status} ${body.error?.message}`;
}

describePortal('the limits of the HTTP API', createPortal => {
  async function start(refresh = {}) {
    const portal = await createPortal();
    portal.declare('job', {
      source: 'push',
      datasets: undefined,
      schedule: { every: '1d' },
      target: { namespace: 'etl', job: 'load' },
      ...refresh,
    });
    return { portal, ...(await portal.start()) };
  }

  it.each([
    ['/keyed/reports', 2, { id: 1, status: 'succeeded' }],
    ['/keyed/lineage', 2, EVENT],
    ['/keyed/reports/dbt', 32, ARTIFACT],
  ])('let %s take %d MB once decompressed', async (path, megabytes, body) => {
    const { api, server } = await start();
    const { key } = await api.key('job', 'report');
    const post = size =>
      request(server)
        .post(`/api/data-refresh${path}`)
        .auth(key, { type: 'bearer' })
        .set('Content-Encoding', 'gzip')
        .type('application/octet-stream')
        .send(gzipSync(JSON.stringify(body).padEnd(size)));

    expect(refusal(await post(megabytes * MB + 1))).toBe(
      `413 The body may take ${megabytes} MB, once decompressed.`,
    );
    expect(await api.runs('job')).toEqual([]);
    await post(megabytes * MB).expect(200);
    expect(await api.runs('job')).toMatchObject([{ status: 'succeeded' }]);
  });

  it('name the limit that a value has passed', async () => {
    const { api, portal } = await start();
    const mute = (span, reason = 'Migration') =>
      api.send('put', `${JOB}/mute`, {
        body: { until: toIso(portal.now + span), reason },
      });
    const x = length => 'x'.repeat(length);
    const limits = [
      [
        500,
        /^400 limit: .*500/,
        n => api.send('get', `/dashboards?limit=${n}`),
      ],
      [
        200,
        /^400 search: .*200/,
        n => api.send('get', `/dashboards?search=${x(n)}`),
      ],
      [90 * DAY, /^400 until: .*90 days/, mute],
      [500, /^400 reason: .*500/, n => mute(DAY, x(n))],
      [
        200,
        /^400 id: .*200/,
        n =>
          api.send('post', `${JOB}/reports`, {
            body: { id: x(n), status: 'running' },
          }),
      ],
      [
        100 * 1024,
        /^413 .*100 KB/,
        n => api.send('patch', `${JOB}/settings`, { body: '{}'.padEnd(n) }),
      ],
    ];
    for (const [edge, message, send] of limits) {
      expect(refusal(await send(edge + 1))).toMatch(message);
      expect([edge, (await send(edge)).status]).toEqual([edge, 200]);
    }
  });

  it('give a dashboard 50 keys', async () => {
    const { api } = await start();
    for (let made = 0; made < 50; made++) {
      await api.key('job', 'badge');
    }
    await expect(api.key('job', 'badge')).rejects.toThrow(/409: .*has 50 keys/);
  });

  it('show 500 streams, failed ones first, and count them all', async () => {
    const { api, portal } = await start({
      checks: { name: 'size', rows: { max: 500 } },
    });
    const report = async (id, count) => {
      portal.pass('1m');
      const streams = range(count).map(n => ({
        name: `table-${1000 + n}`,
        state: n === 500 ? 'failed' : 'succeeded',
        rows: 1,
      }));
      const { runId } = await api.report('job', {
        id,
        status: 'succeeded',
        streams,
      });
      return [
        await api.ok('get', `/runs/${runId}`),
        (await api.dashboard('job')).verdict,
      ];
    };
    expect(await report(1, 500)).toMatchObject([
      { rows: 500, warnings: [] },
      'up_to_date',
    ]);

    const [run, verdict] = await report(2, 501);
    expect([run.rows, run.streams.length, verdict]).toEqual([
      501,
      500,
      'failing',
    ]);
    expect(run.streams.at(-1).state).toBe('failed');
    expect(run.warnings).toEqual([expect.stringContaining('500')]);
  });

  it('keep every reported test', async () => {
    const { api } = await start();
    const report = async tests => {
      await api.ok('post', '/api/v1/lineage', {
        ...EVENT,
        run: { runId: 'a', facets: { test: { tests } } },
      });
      const { verdict, checks } = await api.dashboard('job');
      return [verdict, checks.total];
    };
    expect(
      await report(
        range(1000).map(n => ({ name: `test-${n}`, status: 'pass' })),
      ),
    ).toEqual(['up_to_date', 1000]);
    expect(await report([{ name: 'zero-rows', status: 'fail' }])).toEqual([
      'check_failed',
      1001,
    ]);
  });
});
