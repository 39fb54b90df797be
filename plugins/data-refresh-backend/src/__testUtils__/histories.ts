import fc from 'fast-check';
import { advance } from '../verdict/status/advance';
import { newStatus } from '../verdict/status/Status';
import { dueWork } from '../sweep/dueWork';
import { DAY, HOUR, MINUTE, SECOND } from '../platform/time';
import { at } from './times';

const terms = fc.record({
  schedule: fc.constantFrom(
    'manual',
    { after: 'upstream' },
    { every: '10s' },
    { every: '6h' },
    { cron: '0 * * * *', timezone: 'UTC' },
    { cron: '0 6 1 * *', timezone: 'UTC' },
    { times: ['02:30'], days: ['mon', 'sun'], timezone: 'Europe/Amsterdam' },
  ),
  grace: fc.constantFrom(null, HOUR),
  version: fc.constantFrom(1, 2),
  kind: fc.constant('queried'),
  triggered: fc.constant(false),
});

const declared = fc.record({
  type: fc.constant('declared'),
  state: fc.constantFrom('active', 'active', 'active', 'paused', 'archived'),
  terms: fc.option(terms, { nil: undefined }),
});

const finish = fc.record({
  type: fc.constant('finish'),
  status: fc.constantFrom('succeeded', 'succeeded', 'failed', 'cancelled'),
  readWhileBroken: fc.constantFrom(false, false, true),
});

const checks = fc.record({
  type: fc.constant('checks'),
  facts: fc.record({
    maxAge: fc.constantFrom(null, null, DAY),
    checksPassUntil: fc.constantFrom(null, null, 0, at('04-05 00:00')),
  }),
});

const planned = fc.record({
  type: fc.constant('planned'),
  facts: fc.record({
    plan: fc.constant('p'),
    lapsesAt: fc.constantFrom(null, null, 0, at('04-05 00:00')),
  }),
});

const step = fc.oneof(
  { weight: 1, arbitrary: planned },
  { weight: 1, arbitrary: checks },
  { weight: 1, arbitrary: fc.constant({ type: 'upstreamRefreshed' }) },
  { weight: 2, arbitrary: declared },
  { weight: 4, arbitrary: finish },
  { weight: 4, arbitrary: fc.constant({ type: 'sweep' }) },
  { weight: 1, arbitrary: fc.constant({ type: 'runNow' }) },
  { weight: 1, arbitrary: fc.constant({ type: 'removed' }) },
);

const wait = fc.constantFrom(0, SECOND, MINUTE, HOUR, 7 * HOUR, 3 * DAY);

/** Plays steps as the backend would, giving the moment after each. */
function play(steps) {
  let now = at('03-25 08:00');
  let status = newStatus(1, now);
  const runs = [];
  const record = event => {
    status = advance(status, event, now);
  };
  const queue = facts => {
    runs.push({
      id: runs.length + 1,
      version: status.version,
      startedAt: now,
      ...facts,
    });
    record({ type: 'queued', runId: runs.length });
  };
  const close = (outcome, readWhileBroken?) => {
    const run = runs[runs.length - 1];
    Object.assign(run, {
      status: outcome,
      finishedAt: now,
      readWhileBroken,
      failure: { class: outcome === 'skipped' ? 'missed' : 'lost' },
    });
    record({ type: 'finished', run, upstreamInTrouble: readWhileBroken });
  };

  return steps.map(([delay, next]) => {
    now += delay;
    const before = status;
    const work = next.type === 'sweep' && dueWork(status, now, HOUR);
    if (['declared', 'removed', 'checks', 'planned'].includes(next.type)) {
      record(next);
    } else if (next.type === 'upstreamRefreshed') {
      record({ ...next, facts: { upstreamAt: now } });
    } else if (next.type === 'finish' && status.activeRunId) {
      close(next.status, next.readWhileBroken);
    } else if (
      next.type === 'runNow' &&
      !status.activeRunId &&
      !status.invalid
    ) {
      queue({});
    } else if (work) {
      if (work.slotAt) {
        record({ type: 'swept', slotAt: work.slotAt });
      }
      if (work.action !== 'pass_over') {
        queue({ slotAt: work.slotAt });
      }
      if (work.action === 'miss') {
        close('skipped');
      }
    }
    return { now, step: next, before, status, runs: structuredClone(runs) };
  });
}

/** Random lives of one dashboard: edits, pauses, runs, sweeps and downtime. */
export const histories = fc
  .tuple(
    declared,
    fc.array(fc.tuple(wait, step), { maxLength: 30, size: 'max' }),
  )
  .map(([first, rest]) => play([[0, first], ...rest]));
