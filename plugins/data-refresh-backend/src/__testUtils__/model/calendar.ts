import { range } from 'lodash';
import { Dice } from './Dice';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Monday the 5th at 06:00, which is a slot of every schedule. */
export const START = Date.UTC(2027, 3, 5, 6);
const ROUNDS = 12;

const each = period => time =>
  time + period - ((time - START + period) % period);

function fifthOfMonth(time) {
  const date = new Date(time);
  return [0, 1]
    .map(ahead =>
      Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + ahead, 5, 6),
    )
    .find(slot => slot > time);
}

/** Each schedule as a definition has it, and its first slot after a time. */
export const SCHEDULES = {
  hourly: { yaml: { every: '1h' }, next: time => time + HOUR },
  'six-hourly': { yaml: { cron: '0 */6 * * *' }, next: each(6 * HOUR) },
  daily: { yaml: { times: ['06:00'] }, next: each(DAY) },
  weekly: { yaml: { cron: '0 6 * * 1' }, next: each(7 * DAY) },
  monthly: { yaml: { cron: '0 6 5 * *' }, next: fifthOfMonth },
  manual: { yaml: 'manual', next: () => Infinity },
  'after upstream': { yaml: { after: 'upstream' }, next: () => Infinity },
};

const WAITS = [
  ...[1, 1, 1, 2, 2, 5, 5, 20, 20, 20, 20, 70].map(
    n => time => time + n * MINUTE,
  ),
  time => time + 26 * HOUR,
  time => time + 8 * DAY,
  ...['six-hourly', 'daily', 'daily', 'weekly'].map(
    name => time => SCHEDULES[name].next(time) + 2 * MINUTE,
  ),
];

/** The next slot that every schedule has. */
function commonSlot(time) {
  const slot = fifthOfMonth(time);
  return new Date(slot).getUTCDay() === 1 ? slot : commonSlot(slot);
}

/**
 * The moments at which the backend is up, for histories that share a clock, and
 * what is done at each. `ahead` is how fast the backend's clock runs.
 */
export function roundsOf(seed) {
  const dice = new Dice(`rounds ${seed}`);
  let at = START + 10 * MINUTE;
  const rounds = [{ at, phase: 'step' }];
  const fastRound = seed % 2 === 0 && dice.pick(range(1, ROUNDS - 1));
  while (rounds.length < ROUNDS) {
    at = dice.chance(0.03) ? at + 33 * DAY : dice.pick(WAITS)(at);
    if (rounds.length === fastRound) {
      rounds.push({ at, phase: 'step', ahead: 2 * HOUR });
      at += 14 * SECOND;
    }
    rounds.push({ at, phase: 'step' });
  }
  const slot = commonSlot(at + 2 * DAY);
  return [
    { at: START + 2 * MINUTE, phase: 'catch up' },
    ...rounds,
    { at: at + 20 * MINUTE, phase: 'mend' },
    ...[2, 25].map(n => ({ at: slot + n * MINUTE, phase: 'catch up' })),
  ];
}

export const formatTime = time =>
  new Date(time).toISOString().slice(5, 19).replace('T', ' ');
