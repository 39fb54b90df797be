import fc from 'fast-check';
import { histories } from '../../__testUtils__/histories';
import { dueWork } from '../../sweep/dueWork';
import { DAY, HOUR } from '../../platform/time';
import { runsBySchedule, staleDeadline } from './deadlines';
import { verdictOf } from './verdict';

const moments = fc.sample(histories, { seed: 1, numRuns: 400 }).flat();

/** The moments that a rule speaks of. There must be enough to test it. */
function when(applies) {
  const found = moments.filter(applies);
  expect(found.length).toBeGreaterThan(20);
  return found;
}

const decided = runs =>
  runs.filter(run => run.status === 'succeeded' || run.status === 'failed');

describe('in any history', () => {
  it('green means that the last run succeeded, recently enough', () => {
    for (const { now, status, runs } of when(
      m => verdictOf(m.status, 'healthy', m.now) === 'up_to_date',
    )) {
      const last = decided(runs).pop();
      expect(last).toMatchObject({
        status: 'succeeded',
        readWhileBroken: false,
      });
      expect(now).toBeLessThan(status.checksPassUntil ?? Infinity);
      expect(now - last.finishedAt).toBeLessThan(status.maxAge ?? Infinity);
      expect(now).toBeLessThan(
        staleDeadline(status.schedule, status.grace, last.finishedAt),
      );
    }
  });

  it('the streak counts failures since the last success, and nothing else', () => {
    for (const { status, runs } of when(m => m.runs.length > 0)) {
      const outcomes = decided(runs).map(run => run.status);
      expect(status.failures).toBe(
        outcomes.length - 1 - outcomes.lastIndexOf('succeeded'),
      );
    }
  });

  it('no slot has two runs', () => {
    for (const { runs } of when(m => m.runs.length > 1)) {
      const slots = runs.flatMap(run => run.slotAt ?? []);
      expect(slots).toEqual([...new Set(slots)].sort());
    }
  });

  it('a schedule never switches itself off', () => {
    for (const { status, now } of when(
      m =>
        runsBySchedule(m.status) &&
        !m.status.activeRunId &&
        !m.status.schedule.after,
    )) {
      expect(status.nextRunAt).toBeLessThan(now + 32 * DAY);
    }
  });

  it('a sweep leaves nothing due', () => {
    for (const { status, now } of when(m => m.step.type === 'sweep')) {
      expect(dueWork(status, now, HOUR)).toBeUndefined();
    }
  });

  it('resuming starts nothing', () => {
    for (const { status, now } of when(
      ({ before, status: after }) =>
        before.state !== 'active' &&
        runsBySchedule(after) &&
        before.version === after.version,
    )) {
      expect(dueWork(status, now, HOUR)).toBeUndefined();
    }
  });
});
