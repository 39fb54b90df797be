// The jobs that refresh dashboards elsewhere, and the reports that they push.
import { pathOf } from '../TestClient';
import { DAY } from './calendar';
import { MODELS, SNAPSHOT } from './History';
import { upstreamOf } from './oracle';

const iso = time => new Date(time).toISOString();
const modelOf = test => test.split('_')[2];

/** What can break in a dashboard's refresh. */
export function partsOf({ kind, tests }) {
  return kind === 'dbt' ? [...MODELS, SNAPSHOT, ...tests] : ['the refresh'];
}

function dbtResult({ part, isTest, ok }) {
  const kind = part === SNAPSHOT ? 'snapshot' : 'model';
  const [good, bad] = isTest ? ['pass', 'fail'] : ['success', 'error'];
  return {
    unique_id: `${isTest ? 'test' : kind}.shop.${part}`,
    status: { true: good, false: bad, undefined: 'skipped' }[ok],
    message: ok === undefined ? null : 'SELECT 1',
    failures: isTest && ok === false ? 3 : null,
    adapter_response: ok ? { rows_affected: 1 } : {},
    timing: [],
  };
}

function lineageEvent(run, [job, runId], eventType, millis, facets = {}) {
  return [
    '/api/v1/lineage',
    {
      eventType,
      eventTime: iso(run.at - millis),
      job: { namespace: 'etl', name: job },
      run: { runId, facets },
    },
  ];
}

/** The requests by which each kind of job reports a run. */
const FORMATS = {
  ping: ({ keys }, { ok }) => [[`/ping/${keys.ping}/${ok ? 0 : 1}`, {}]],

  report: ({ name }, { id, at, ok, claimsSuccess }) => [
    [
      `${pathOf(name)}/reports`,
      {
        id,
        status: ok || claimsSuccess ? 'succeeded' : 'failed',
        startedAt: iso(at - 400),
        finishedAt: iso(at),
        streams: [{ name: 'orders', state: ok ? 'succeeded' : 'failed' }],
      },
    ],
  ],

  lineage({ name }, run) {
    const app = [name, run.id];
    const child = [`${name}.load`, `${run.id}-load`];
    const parent = {
      run: { runId: run.id },
      job: { namespace: 'etl', name },
    };
    const end = run.ok || run.claimsSuccess ? 'COMPLETE' : 'FAIL';
    return [
      lineageEvent(run, app, 'START', 400),
      ...(run.ok ? [] : [lineageEvent(run, child, 'FAIL', 200, { parent })]),
      lineageEvent(run, app, end, 0),
    ];
  },

  dbt: ({ name }, { id, at, command: [which, select], results }) => [
    [
      `${pathOf(name)}/reports/dbt`,
      {
        metadata: {
          dbt_schema_version:
            'https://schemas.getdbt.com/dbt/run-results/v6.json',
          dbt_version: '1.10.0',
          invocation_id: id,
          invocation_started_at: iso(at - 400),
          generated_at: iso(at),
        },
        args: { which, select: select ? [select] : [], exclude: [] },
        elapsed_time: 0.4,
        results: results.map(dbtResult),
      },
    ],
  ],
};

function dbtResults({ tests, broken }, [which, select]) {
  const models = {
    build: [...MODELS, SNAPSHOT],
    run: MODELS,
    snapshot: [SNAPSHOT],
    test: [],
  }[which];
  const selected = model => model === (select ?? model);
  const tested = which === 'build' || which === 'test' ? tests : [];
  return [
    ...models
      .filter(selected)
      .map(part => ({ part, ok: !broken.includes(part) })),
    ...tested
      .filter(part => selected(modelOf(part)))
      .map(part => ({
        part,
        isTest: true,
        ok:
          which === 'build' && broken.includes(modelOf(part))
            ? undefined
            : !broken.includes(part),
      })),
  ];
}

/** Runs a dashboard's job, or the dbt `command`, without reporting it yet. */
export function runJob(history, dashboard, command = ['build']) {
  const { kind, broken, namesModels, oldTests } = dashboard;
  const { now: at, ahead } = history.clock;
  const results =
    kind === 'dbt'
      ? dbtResults(dashboard, command)
      : [{ part: 'the refresh', ok: broken.length === 0 }];
  const counted = results.filter(
    ({ part }) => !namesModels || part !== SNAPSHOT,
  );
  const isWhole = command.join() === 'build';
  const ok = counted.every(each => each.ok || each.isTest);
  const upstream = ahead ? 'unsure' : upstreamOf(history, dashboard);

  const run = {
    id: history.newName('run'),
    at,
    ok,
    command,
    results,
    claimsSuccess: history.dice.chance(0.4),
    // A whole build shows that the tests it does not list are no more.
    shows: [
      ...counted.map(each => ({ ...each, whole: isWhole && ok })),
      ...(isWhole ? oldTests : []).map(part => ({
        part,
        isTest: true,
        ok: true,
      })),
    ].map(each => ({ ...each, at, upstream })),
  };
  dashboard.runs.push(run);
  dashboard.ranAt = isWhole ? at : dashboard.ranAt;
  const failed = results.filter(each => each.ok === false);
  const what = kind === 'dbt' ? `dbt ${command.join(' --select ')}` : 'its job';
  history.note(
    dashboard,
    `runs ${what} (${run.id}): ${failed.map(({ part }) => `${part} fails`).join(', ') || 'ok'}`,
  );
  history.count(`a run: ${kind}`);
  return run;
}

export async function report(history, dashboard, run, backend) {
  const { now } = history.clock;
  if (dashboard.kind === 'ping') {
    dashboard.keys.ping ??= await backend.key(dashboard, 'ping');
  }
  const statuses = [];
  for (const [path, body] of FORMATS[dashboard.kind](dashboard, run)) {
    statuses.push((await backend.send('POST', path, body)).status);
  }
  const refusal = statuses.find(status => status >= 300);
  history.hold('no report is lost', !refusal, dashboard, `it got ${refusal}`);
  if (!run.sent) {
    run.sent = true;
    // Trouble upstream while a report is on its way may count against the run.
    const isUnsure = ({ upstream }) =>
      upstream === 'good' &&
      run.at < now &&
      dashboard !== history.dashboards[0];
    dashboard.results.push(
      ...run.shows.map(each => ({
        ...each,
        heardAt: now,
        ...(isUnsure(each) && { upstream: 'unsure' }),
      })),
    );
  }
}

/** Whether the dashboard has a job that can report now. */
export function isReporting({ clock }, { kind, goneAt, keys }) {
  return (
    kind !== 'executed' &&
    (!goneAt ||
      (clock.now - goneAt < 29 * DAY && (kind !== 'ping' || keys.ping)))
  );
}
