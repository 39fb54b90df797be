import { gzipSync } from 'node:zlib';
import { mockCredentials } from '@backstage/backend-test-utils';
import fc from 'fast-check';
import { attempt, isError } from 'lodash';
import { FakeDbt } from '../__testUtils__/FakeDbt';
import {
  byteDamage,
  damageBytes,
  damageValues,
  LONG_TEXT,
  valueDamage,
} from '../__testUtils__/fuzz/damage';
import { fuzz } from '../__testUtils__/fuzz/fuzz';
import { ARTIFACTS, startDbtPortal } from '../__testUtils__/postArtifacts';
import { postgresMajor } from '../__testUtils__/postgres';
import { pathOf } from '../__testUtils__/TestClient';
import { describePortal } from '../__testUtils__/TestPortal';

const JOB = { namespace: 'etl', name: 'nightly' };
const PUSHED = {
  source: 'push',
  datasets: undefined,
  schedule: { every: '24h' },
};
const NODES = {
  'source.sales': { freshness: { error_after: { count: 1, period: 'day' } } },
  orders: {
    reads: ['source.sales'],
    description: 'Orders',
    tags: ['finance'],
    meta: { owner: 'finance', data_refresh: { schedule: { every: '24h' } } },
  },
  'test.adds_up': { reads: ['orders'] },
  'exposure.board': {
    reads: ['orders'],
    url: 'https://bi.example.com/1',
    owner: { name: 'Finance' },
  },
};

const anyDamage = fc.oneof(
  { arbitrary: fc.record({ values: valueDamage }), weight: 4 },
  fc.record({ bytes: byteDamage }),
);

const report = (id, status, at) => ({
  id,
  status,
  stage: 'reading',
  attempt: 1,
  startedAt: at,
  finishedAt: at,
  rowsRead: 5,
  rowsLanded: 5,
  bytes: 50,
  streams: [{ name: 'orders', state: status, rows: 5 }],
  warnings: ['It was slow'],
  message: 'It has ended',
});

const event = (runId, status, eventTime) => ({
  eventType: status === 'failed' ? 'FAIL' : 'COMPLETE',
  eventTime,
  job: {
    ...JOB,
    facets: { jobType: { integration: 'SPARK', jobType: 'JOB' } },
  },
  run: {
    runId,
    facets: {
      errorMessage: { message: 'It has ended' },
      parent: {
        run: { runId: `${runId}-parent` },
        job: { ...JOB, name: 'all' },
      },
    },
  },
  inputs: [{ namespace: 'postgres://db:5432', name: 'shop.raw.sales' }],
  outputs: [
    {
      namespace: 'postgres://db:5432',
      name: 'shop.public.orders',
      outputFacets: { outputStatistics: { rowCount: 5, size: 50 } },
      facets: {
        dataQualityAssertions: {
          assertions: [
            { assertion: 'unique', column: 'id', success: true, actual: 0 },
          ],
        },
      },
    },
  ],
});

/** Posts a damaged document. It is taken, or refused with a cause, and is never taken if it is not JSON. */
async function post(
  client,
  path,
  document,
  { values, bytes },
  isZipped = false,
) {
  const { text, paths } = values
    ? damageValues(document, values)
    : { text: damageBytes(JSON.stringify(document), bytes) };
  const { status, body } = await client.send('post', path, {
    headers: {
      'Content-Type': 'application/octet-stream',
      'Content-Encoding': isZipped ? 'gzip' : 'identity',
    },
    body: isZipped ? gzipSync(text) : Buffer.from(text),
  });
  const said = { status, paths, message: body.error?.message };
  if (status !== 200) {
    expect(said).toEqual({
      status: 400,
      paths,
      message: expect.stringMatching(/^[^]{1,600}: [^]{1,600}$|JSON/),
    });
  }
  return { isTaken: status === 200, paths, text, reply: body };
}

const isJson = text => !isError(attempt(JSON.parse, `${text}`.trim()));

describePortal(
  'damaged reports',
  createPortal => {
    const options = {
      inputs: anyDamage,
      quickRound: 25,
      outcomes: ['taken', 'refused'],
    };

    /** Each input is a damaged report of a failure, after a whole one of success. */
    function fuzzReports(name, path, write, decidingKeys) {
      fuzz(
        `of ${name} are refused and change nothing, or count as the failure`,
        options,
        async () => {
          const portal = await createPortal();
          const target = { namespace: JOB.namespace, job: JOB.name };
          portal.declare('arr', {
            ...PUSHED,
            ...(name === 'OpenLineage' && { target }),
          });
          portal.declare('all', {
            ...PUSHED,
            target: { ...target, job: 'all' },
          });
          const { api, settle } = await portal.start();
          const service = api.with(mockCredentials.service.header());
          const dbt = new FakeDbt(portal, NODES);
          let runs = 0;
          const next = status => {
            portal.pass('1m');
            return write(
              `run-${++runs}`,
              status,
              new Date(portal.now).toISOString(),
              dbt,
            );
          };
          return async damage => {
            await service.ok('post', path, next('succeeded'));
            const before = await api.dashboard('arr');
            const { isTaken, paths, text } = await post(
              service,
              path,
              next('failed'),
              damage,
            );
            await settle();
            const after = await api.dashboard('arr');
            for (const page of ['runs', 'checks', 'diagnosis']) {
              await api.ok('get', `${pathOf('arr')}/${page}`);
            }
            if (!isTaken) {
              expect(after.lastRun).toEqual(before.lastRun);
              return 'refused';
            }
            expect(isJson(text)).toBe(true);
            const isTold = paths?.every(
              each => !decidingKeys.test(each.join('.')),
            );
            if (isTold) {
              expect({ paths, verdict: after.verdict }).toEqual({
                paths,
                verdict: 'failing',
              });
            }
            return 'taken';
          };
        },
      );
    }

    // The patterns are of the keys that say which run this is, and when.
    fuzzReports(
      'a job',
      `${pathOf('arr')}/reports`,
      report,
      /^(id|startedAt|finishedAt)$/,
    );
    fuzzReports(
      'OpenLineage',
      '/api/v1/lineage',
      event,
      /^(event\w+|run|run.runId|job|job.name\w*)$/,
    );
    fuzzReports(
      'dbt',
      `${pathOf('arr')}/reports/dbt`,
      (_id, status, _at, dbt) =>
        dbt.run(status === 'failed' ? { orders: 'error' } : {}).results,
      /^(metadata.(generated_at|invocation_id)|args.*|results(.0(.unique_id|.timing.*)?)?)$/,
    );

    it('may name a run by an id of any length', async () => {
      const portal = await createPortal();
      portal.declare('arr', {
        ...PUSHED,
        target: { namespace: JOB.namespace, job: JOB.name },
      });
      const { api } = await portal.start();
      const at = new Date(portal.now).toISOString();
      for (const status of ['succeeded', 'failed']) {
        await api.ok('post', '/api/v1/lineage', event(LONG_TEXT, status, at));
      }
      expect(await api.runs('arr')).toMatchObject([{ status: 'failed' }]);
    });

    fuzz(
      'of a dbt project are refused or taken, and the next whole build repairs the project',
      {
        ...options,
        inputs: fc.tuple(
          anyDamage,
          fc.constantFrom('manifest', 'manifest', 'results', 'freshness'),
          fc.boolean(),
        ),
        quickRound: 10,
      },
      async () => {
        const portal = await createPortal();
        const dbt = new FakeDbt(portal, NODES);
        const project = await startDbtPortal(portal);
        const build = async () => {
          portal.pass('1m');
          const freshness = dbt.freshness('source.sales', 'pass');
          const { results, manifest } = dbt.run();
          await project.post(manifest, freshness, results);
          expect(await project.troubles()).toEqual({});
        };
        await build();
        return async ([damage, file, isZipped]) => {
          portal.pass('1m');
          const files = {
            freshness: dbt.freshness('source.sales', 'pass'),
            ...dbt.run({ orders: 'error' }),
          };
          const { isTaken, text } = await post(
            project.service,
            ARTIFACTS,
            files[file],
            damage,
            isZipped,
          );
          if (!isTaken) {
            expect(await project.troubles()).toEqual({});
            return 'refused';
          }
          expect(isJson(text)).toBe(true);
          await project.post();
          await project.verdicts();
          await build();
          return 'taken';
        };
      },
    );
  },
  // It refuses more text than SQLite does.
  postgresMajor ? `POSTGRES_${postgresMajor}` : 'SQLITE_3',
);
