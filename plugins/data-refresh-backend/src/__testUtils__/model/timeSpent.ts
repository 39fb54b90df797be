// How a dashboard's time is to count in the reliability report. Like the oracle,
// this follows from the simulated world and the manual, and uses nothing of the backend's.
import { isEqual, sumBy } from 'lodash';
import { dataOf, isMaintained, ownFaults, truthOf } from './oracle';

export const KINDS_OF_TIME = [
  'upToDate',
  'trouble',
  'paused',
  'archived',
  'unscheduled',
  'maintenance',
  'unknown',
];

/** Keeps track of whether trouble would outlast a pause or maintenance: `yes`, `no` or `unsure`. */
export function noteTrouble(history, dashboard) {
  const isFaulty = ownFaults(history, dashboard).length > 0;
  const { state, goneAt, outlasts = 'unsure' } = dashboard;
  if (history.clock.ahead) {
    dashboard.outlasts = 'unsure';
  } else if (
    state === 'active' &&
    !goneAt &&
    !isMaintained(history, dashboard)
  ) {
    const isGood = truthOf(history, dashboard) === 'good';
    dashboard.outlasts = (isFaulty && 'yes') || (isGood ? 'no' : 'unsure');
  } else {
    dashboard.outlasts = outlasts === 'yes' && !isFaulty ? 'unsure' : outlasts;
  }
}

/** The ways in which the present moment may count. Where the manual is definite, there is one. */
function kindsOf(history, dashboard) {
  const { goneAt, state, schedule, outlasts } = dashboard;
  if (history.clock.ahead) {
    return KINDS_OF_TIME;
  }
  if (goneAt) {
    return ['unknown'];
  }
  if (state === 'archived') {
    return ['archived'];
  }
  if (state === 'paused' || isMaintained(history, dashboard)) {
    const excuse = state === 'paused' ? 'paused' : 'maintenance';
    const definite = { yes: ['trouble'], no: [excuse] };
    return definite[outlasts] ?? ['trouble', excuse];
  }
  const healthy = schedule === 'manual' ? 'unscheduled' : 'upToDate';
  if (dataOf(dashboard).length === 0) {
    return schedule === 'manual' ? ['trouble', healthy] : ['trouble'];
  }
  return { good: [healthy], bad: ['trouble'], unsure: ['trouble', healthy] }[
    truthOf(history, dashboard)
  ];
}

/** Splits a wait in which nothing happens at the moments when time alone changes how it counts. */
export function spansOf(history, dashboard, from, to) {
  const kindsAt = now => {
    const clock = { ...history.clock, now };
    return kindsOf({ ...history, clock }, dashboard);
  };
  const split = (start, first, end, last) => {
    if (isEqual(first, last) || end - start <= 1) {
      return [{ length: end - start, kinds: first }];
    }
    const middle = Math.floor((start + end) / 2);
    const between = kindsAt(middle);
    return [
      ...split(start, first, middle, between),
      ...split(middle, between, end, last),
    ];
  };
  return split(from, kindsAt(from), to, kindsAt(to));
}

/** The least and the most time that can be of one kind. */
export function boundsOf(spans, kind) {
  const possible = spans.filter(({ kinds }) => kinds.includes(kind));
  return [
    sumBy(possible, ({ kinds, length }) => (kinds.length === 1 ? length : 0)),
    sumBy(possible, 'length'),
  ];
}
