import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { pick } from 'lodash';
import request from 'supertest';
import { pathOf } from '../../__testUtils__/TestClient';
import { describePortal } from '../../__testUtils__/TestPortal';
import { at } from '../../__testUtils__/times';

const iso = text => new Date(at(text)).toISOString();
const pushed = (more = {}) => ({
  source: 'push',
  datasets: undefined,
  schedule: { every: '24h' },
  ...more,
});
const RID = '5f0c2f4e-8d0b-4b8e-9a53-0d2b5a7c9e11';

describePortal('pushed dashboards', createPortal => {
  async function setUp(more?) {
    const portal = await createPortal();
    portal.declare('job', pushed(more));
    const replica = await portal.start();
    const { key } = await replica.api.key('job', 'ping');
    const ping = (suffix = '', body?) =>
      request(replica.server)
        .post(`/api/data-refresh/ping/${key}${suffix}`)
        .type('form')
        .send(body);
    const verdict = async () => (await replica.api.dashboard('job')).verdict;
    return { portal, replica, api: replica.api, key, ping, verdict };
  }

  it('goes stale with an alert when pings stop, across a restart', async () => {
    const { portal, ping, verdict } = await setUp({ grace: '1h' });
    expect(await verdict()).toBe('awaiting_first_run');
    portal.setTime('01-11 02:00');
    expect((await ping()).text).toBe('OK');

    portal.setTime('01-12 01:00');
    const restarted = await portal.start();
    portal.setTime('01-12 02:59');
    await restarted.settle();
    expect([await verdict(), portal.inbox.length]).toEqual(['up_to_date', 0]);
    portal.setTime('01-12 03:00');
    await restarted.settle();
    expect([await verdict(), portal.inbox.length]).toEqual(['stale', 1]);
    expect(await restarted.api.runs('job')).toHaveLength(1);
  });

  it('pairs a start with its end, alerts on the first failure, and never retries', async () => {
    const { portal, replica, api, ping, verdict } = await setUp();
    await ping('/start');
    portal.pass('3m');
    await ping('/2', 'disk full');
    await replica.live('10m', '5m');
    expect(await api.runs('job')).toMatchObject([
      {
        status: 'failed',
        rows: null,
        stage: null,
        startedAt: iso('01-04 08:00'),
        finishedAt: iso('01-04 08:03'),
        failure: { class: 'external', detail: 'Exit status 2\ndisk full' },
      },
    ]);
    expect([await verdict(), portal.inbox.length]).toEqual(['failing', 1]);

    await ping('/0');
    expect(await verdict()).toBe('up_to_date');
    expect((await api.runs('job'))[1].startedAt).toBeNull();
  });

  it('takes a ping by GET and HEAD, cuts a long body, and refuses the unknown', async () => {
    const { portal, replica, api, key, ping } = await setUp();
    const url = `/api/data-refresh/ping/${key}`;
    await request(replica.server).get(url).expect(200);
    await request(replica.server).head(url).expect(200);
    await ping('/log', 'a note').expect(200);
    await ping('/256').expect(400);
    await ping('?rid=7').expect(400);
    await request(replica.server).get(`${url}x`).expect(401);
    portal.pass('1m');
    await ping(`/fail?rid=${RID}`, 'x'.repeat(300_000)).expect(200);

    const runs = await api.runs('job');
    expect(runs.map(run => run.status)).toEqual([
      'succeeded',
      'succeeded',
      'failed',
    ]);
    expect(runs[2].failure.detail).toHaveLength(10_000);
  });

  it('gives a run up as lost, until its own end corrects that', async () => {
    const { portal, replica, api, ping, verdict } = await setUp({
      timeout: '2h',
    });
    await ping(`/start?rid=${RID}`);
    portal.pass('2h');
    await replica.sweep();
    expect((await api.runs('job'))[0].failure.class).toBe('lost');
    expect(await verdict()).toBe('failing');
    await ping(`?rid=${RID}`);
    expect(await verdict()).toBe('up_to_date');
  });

  it('never lets an older run or a time in the future make it green', async () => {
    const { api, verdict } = await setUp();
    await api.report('job', {
      id: 'b',
      status: 'failed',
      startedAt: iso('01-04 07:00'),
    });
    await api.report('job', {
      id: 'a',
      status: 'succeeded',
      startedAt: iso('01-04 06:00'),
    });
    await api.report('job', { id: 'b', status: 'running' });
    expect(await verdict()).toBe('failing');

    await api.report('job', {
      id: 'c',
      status: 'succeeded',
      finishedAt: iso('03-01 00:00'),
    });
    expect((await api.runs('job'))[2].finishedAt).toBe(iso('01-04 08:00'));
  });

  it('credits a run that ends just before its slot to that slot', async () => {
    const { portal, ping, verdict } = await setUp({
      schedule: { cron: '0 9 * * *' },
      grace: '30m',
    });
    portal.setTime('01-04 08:59');
    await ping();
    portal.setTime('01-05 09:29');
    expect(await verdict()).toBe('up_to_date');
    portal.setTime('01-05 09:30');
    expect(await verdict()).toBe('stale');
  });

  it('ends in one state, in any order and with any repetition', async () => {
    const portal = await createPortal();
    const replica = await portal.start();
    const report = fc.record({
      run: fc.integer({ min: 1, max: 3 }),
      status: fc.constantFrom(
        'queued',
        'running',
        'succeeded',
        'failed',
        'cancelled',
      ),
      attempt: fc.constantFrom(1, 1, 2),
      rowsLanded: fc.option(fc.nat(9)),
      streams: fc.subarray([
        { name: 'a', state: 'running', rows: 1 },
        { name: 'b', state: 'failed' },
      ]),
    });
    let count = 0;
    const stateAfter = async reports => {
      const name = `job-${++count}`;
      portal.declare(name, pushed());
      await replica.syncCatalog();
      for (const { run, ...rest } of reports) {
        await replica.api.report(name, {
          ...rest,
          id: run,
          startedAt: iso(`01-04 0${run}:00`),
        });
      }
      const runs = (await replica.api.runs(name)).sort((a, b) =>
        a.queuedAt.localeCompare(b.queuedAt),
      );
      return {
        ...pick(
          await replica.api.dashboard(name),
          'verdict',
          'reason',
          'staleAt',
          'totals',
        ),
        runs: runs.map(run =>
          pick(
            run,
            'status',
            'attempt',
            'rows',
            'streams',
            'finishedAt',
            'failure',
          ),
        ),
      };
    };
    await fc.assert(
      fc.asyncProperty(
        fc.array(report, { minLength: 2, maxLength: 5 }).chain(reports =>
          fc.tuple(
            fc.constant(reports),
            fc.shuffledSubarray([...reports, ...reports], {
              minLength: 2 * reports.length,
            }),
          ),
        ),
        async ([reports, shuffled]) => {
          expect(await stateAfter(shuffled)).toEqual(await stateAfter(reports));
        },
      ),
      { seed: 6, numRuns: 20 },
    );
  }, 120_000);

  it('judges a rows check as the count arrives, and errs on what was not', async () => {
    const { portal, replica, api, verdict } = await setUp({
      checks: [{ name: 'enough', rows: { min: 5 } }],
    });
    const stateAfter = async (id, rowsLanded) => {
      portal.pass('1m');
      await api.report('job', { id, status: 'succeeded', rowsLanded });
      return [(await api.checks('job'))[0].state, await verdict()];
    };
    expect(await stateAfter(1, 5)).toEqual(['passed', 'up_to_date']);
    expect(await stateAfter(2, 4)).toEqual(['failed', 'check_failed']);
    expect(await stateAfter(3, null)).toEqual(['error', 'check_failed']);
    expect(await stateAfter(3, 9)).toEqual(['passed', 'up_to_date']);

    await api.ok('post', `${pathOf('job')}/checks/run`);
    await replica.work();
    const [{ history }] = await api.checks('job');
    expect(history.map(each => each.state)).toEqual([
      'passed',
      'failed',
      'error',
      'passed',
      'passed',
    ]);
  });

  it('makes checks of the assertions in lineage, and ignores other jobs', async () => {
    const { portal, replica, api, verdict } = await setUp({
      target: { namespace: 'etl', job: 'load_100%' },
    });
    const { key } = await api.key('job', 'report');
    const send = (name, success) =>
      api.with(`Bearer ${key}`).ok('post', '/keyed/lineage', {
        eventType: 'COMPLETE',
        eventTime: new Date(portal.now).toISOString(),
        run: { runId: RID },
        job: { namespace: 'etl', name },
        inputs: [
          {
            namespace: 'db',
            name: 'orders',
            inputFacets: {
              dataQualityAssertions: {
                assertions: [{ assertion: 'not_null', column: 'id', success }],
              },
            },
          },
        ],
      });
    await send('other', false);
    expect(await api.runs('job')).toEqual([]);

    await send('load_100%', false);
    await replica.settle();
    expect(await api.checks('job')).toMatchObject([
      { kind: 'reported', state: 'failed' },
    ]);
    expect([await verdict(), portal.inbox.length]).toEqual(['check_failed', 1]);

    portal.declare(
      'job',
      pushed({ target: { namespace: 'etl', job: 'load_100%' }, grace: '1h' }),
    );
    await replica.syncCatalog();
    expect(await verdict()).toBe('check_failed');
    portal.pass('1m');
    await send('load_100%', true);
    expect(await verdict()).toBe('up_to_date');
  });

  it('refuses bad, oversized and unauthorised reports, and changes nothing', async () => {
    const { replica, api, key } = await setUp();
    const url = `${pathOf('job')}/reports`;
    const good = { id: 1, status: 'succeeded' };
    const bad = await api.send('post', url, {
      body: { ...good, rowsRead: -1 },
    });
    expect([bad.status, bad.body.error.message]).toEqual([
      400,
      expect.stringContaining('rowsRead'),
    ]);
    await request(replica.server)
      .post(`/api/data-refresh${url}`)
      .set({
        'Content-Encoding': 'gzip',
        'Content-Type': 'application/octet-stream',
      })
      .send(
        gzipSync(JSON.stringify({ ...good, message: 'x'.repeat(3_000_000) })),
      )
      .expect(413);
    expect(
      (await api.as('stranger').send('post', url, { body: good })).status,
    ).toBe(403);
    expect(
      (
        await api
          .with(`Bearer ${key}`)
          .send('post', '/keyed/reports', { body: good })
      ).status,
    ).toBe(401);
    expect((await api.send('post', `${pathOf('job')}/runs`)).status).toBe(409);
    expect(await api.runs('job')).toEqual([]);
  });

  it('takes 600 reports of progress a minute, and the ending that follows them', async () => {
    const { portal, api, ping, verdict } = await setUp();
    for (let sent = 0; sent < 600; sent++) {
      await ping('/log').expect(200);
    }
    const refused = await ping('/log');
    expect([refused.status, refused.get('Retry-After')]).toEqual([429, '60']);
    await ping().expect(200);
    await api.report('job', { id: 1, status: 'failed' });
    expect(await verdict()).toBe('failing');
    portal.pass('1m');
    await ping('/log').expect(200);
  }, 120_000);

  it('gives another team that takes over its name neither its verdict nor its keys', async () => {
    const { portal, replica, ping, verdict } = await setUp();
    await ping();
    portal.declare('job', pushed(), {
      owner: 'sales',
      location: 'url:https://git.example.com/other/a.yaml',
    });
    await replica.syncCatalog();
    expect(await verdict()).toBe('awaiting_first_run');
    await ping().expect(401);
  });

  it.each([
    ['a misspelt key', { shedule: 'manual' }],
    ['no source', { source: undefined }],
  ])('keeps the failures that come while it has %s', async (_, mistake) => {
    const target = { namespace: 'etl', job: 'load' };
    const { portal, replica, api, ping, verdict } = await setUp({ target });
    const declare = more => {
      portal.pass('1m');
      portal.declare('job', pushed({ target, ...more }));
      return replica.syncCatalog();
    };
    const failures = [
      () => ping('/fail').expect(200),
      () =>
        api.ok('post', '/api/v1/lineage', {
          eventType: 'FAIL',
          eventTime: new Date(portal.now).toISOString(),
          run: { runId: RID },
          job: { namespace: 'etl', name: 'load' },
        }),
    ];

    for (const fail of failures) {
      await ping();
      expect(await verdict()).toBe('up_to_date');
      await declare(mistake);
      await fail();
      expect(await verdict()).toBe('invalid');
      await declare({});
      expect(await verdict()).toBe('failing');
    }
  });

  it('starts the dashboards that run after it', async () => {
    const { portal, replica, api, ping } = await setUp();
    portal.declare(
      'next',
      { schedule: { after: 'upstream' } },
      { dependsOn: ['job'] },
    );
    await replica.syncCatalog();
    await ping();
    await replica.work();
    expect(await api.runs('next')).toMatchObject([{ status: 'succeeded' }]);
  });

  it.each([
    [{ target: { namespace: 'etl' } }, 'spec.refresh.target'],
    [{ checks: [{ name: 'c', sql: 'select 1' }] }, 'spec.refresh.checks[0]'],
    [{ source: 'files', target: { dag: 'a' } }, 'spec.refresh.target'],
  ])('says what is wrong with %j', async (more, path) => {
    const portal = await createPortal();
    portal.declare('job', pushed(more));
    const { api } = await portal.start();
    expect((await api.dashboard('job')).problems[0].path).toContain(path);
  });
});
