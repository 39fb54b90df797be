// What must hold between the truth and what the backend shows and says.
import { countBy, isEqual, mapValues, pickBy, takeRightWhile } from 'lodash';
import { pathOf } from '../TestClient';
import { DAY, formatTime, HOUR, MINUTE, SCHEDULES } from './calendar';
import {
  behindSince,
  dataOf,
  faultsOf,
  isLost,
  isMaintained,
  lateFrom,
  ownFaults,
  truthOf,
} from './oracle';
import { boundsOf, KINDS_OF_TIME } from './timeSpent';

export const PROPERTIES = [
  'nothing bad or late is green',
  'what is healthy is green',
  'what is due is run',
  'everything recovers in the end',
  'each recovery was one',
  'no alert is false',
  'no alert comes during maintenance',
  'a short gap is not announced',
  'lasting trouble reaches someone',
  'no report is lost',
  'list, page and badge agree',
  'the counts agree',
  "the report equals the oracle's",
  "the report is within the oracle's bounds",
];

/** How long trouble may go untold. */
const PATIENCE = 18 * MINUTE;

export function holdNoFalseGreen(history, rows) {
  for (const dashboard of history.listed()) {
    const { verdict } = rows.get(dashboard.name) ?? {};
    const faults = faultsOf(history, dashboard);
    const hasData = dataOf(dashboard).length > 0;
    if (faults.length > 0 || !hasData) {
      // Not scheduled is what a manual dashboard shows when all is well.
      const green =
        verdict === 'up_to_date' || (verdict === 'not_scheduled' && hasData);
      const text = `it is ${verdict}, but ${faults[0] ?? 'it has no data'}`;
      history.hold('nothing bad or late is green', !green, dashboard, text);
    }
  }
}

function healthyVerdictOf({ state, schedule }) {
  const active = schedule === 'manual' ? 'not_scheduled' : 'up_to_date';
  return state === 'active' ? active : state;
}

export function holdNoFalseAlarm(history, rows) {
  for (const dashboard of history.listed()) {
    const { verdict, reason, needsAttention } = rows.get(dashboard.name) ?? {};
    if (truthOf(history, dashboard) === 'good') {
      const holds = verdict === healthyVerdictOf(dashboard) && !needsAttention;
      history.hold(
        'what is healthy is green',
        holds,
        dashboard,
        `it is ${verdict}. ${reason}`,
      );
    }
  }
}

export function holdRecovered(history, rows) {
  for (const dashboard of history.listed()) {
    const { verdict, reason } = rows.get(dashboard.name) ?? {};
    history.hold(
      'everything recovers in the end',
      verdict === healthyVerdictOf(dashboard),
      dashboard,
      `it is ${verdict}. ${reason}`,
    );
  }
}

/** When the backend was to start the next run of a dashboard that is not failing. */
function dueAt(history, dashboard) {
  const { schedule, ranAt, editedAt } = dashboard;
  if (schedule === 'after upstream') {
    return behindSince(history, dashboard, Math.max(ranAt, editedAt));
  }
  // A slot is skipped once it is an hour old, or seems so. An hourly one never is.
  const { now, wasFastAt } = history.clock;
  const tooOld =
    schedule === 'hourly' ? 0 : Math.max(now - 55 * MINUTE, wasFastAt);
  return SCHEDULES[schedule].next(Math.max(ranAt, editedAt, tooOld));
}

export function holdDueIsRun(history) {
  for (const dashboard of history.listed()) {
    const { kind, state, mistake, results } = dashboard;
    if (kind === 'executed' && state === 'active' && !mistake) {
      const retryAt = Math.max(dashboard.ranAt, dashboard.editedAt) + DAY;
      const failing = results.at(-1)?.ok === false;
      const due = Math.max(dueAt(history, dashboard), failing ? retryAt : 0);
      const holds = due > history.clock.now - MINUTE;
      history.hold('what is due is run', holds, dashboard, 'it has not run');
    }
  }
}

/** Judges a message as it is delivered, and keeps track of the alerts that stand. */
export function holdMessage(history, message) {
  const { type, key, title, lines, recipient } = message;
  const { now, ahead } = history.clock;
  const names = [title, ...lines].join().match(/\bd-\d+-\d+/g) ?? [];
  const dashboard = history.named.get(names[0]);
  history.note({ name: recipient }, `is sent "${title}" (${type})`);

  const id = `${recipient} ${key}`;
  if (type === 'alert' || type === 'reminder') {
    // An alert about several dashboards stands for those that join it later, too.
    history.alerts.set(id, { recipient, about: message.dashboard && names[0] });
  } else if (type !== 'notice') {
    history.alerts.delete(id);
  }

  if (ahead || !dashboard) {
    return;
  }
  if (type === 'unmonitored') {
    const holds = dashboard.wasLost || now - dashboard.goneAt > 14 * MINUTE;
    history.hold('a short gap is not announced', holds, dashboard, title);
  } else if (type === 'alert' && message.dashboard) {
    const holds = truthOf(history, dashboard) !== 'good';
    history.hold('no alert is false', holds, dashboard, title);
    history.hold(
      'no alert comes during maintenance',
      !isMaintained(history, dashboard),
      dashboard,
      title,
    );
  } else if (type === 'recovery' && message.dashboard) {
    const data = dataOf(dashboard).at(-1);
    const [fault] = [
      ...faultsOf(history, dashboard),
      ...(data ? [] : ['it has no data']),
      ...(data?.knownBad ? ['its data failed a check'] : []),
    ];
    history.hold('each recovery was one', !fault, dashboard, fault);
  }
}

const isQuiet = (history, dashboard) =>
  dashboard.goneAt ||
  dashboard.state !== 'active' ||
  dashboard.mutedUntil > history.clock.now ||
  isMaintained(history, dashboard);

function ancestorsOf(history, dashboard) {
  return history
    .upstreamsOf(dashboard)
    .flatMap(upstream => [upstream, ...ancestorsOf(history, upstream)]);
}

/** The trouble that is owed an alert by now, and the dashboards whose alerts would do. */
function alarmOf(history, dashboard) {
  const { kind, schedule, results, editedAt, declaredAt } = dashboard;
  const { now } = history.clock;
  const [fault] = ownFaults(history, dashboard);
  const withUpstreams = [dashboard, ...ancestorsOf(history, dashboard)];

  // Someone who has pressed Run now has seen the result, and a lone failure may be a blip.
  const { byHand, at } = results.at(-1) ?? {};
  const slot = SCHEDULES[schedule].next(Math.max(at, editedAt));
  const seen = byHand && now < Math.max(slot, at + DAY) + HOUR;
  const failures = takeRightWhile(results, ({ ok }) => !ok).length;
  if (fault && (seen || (kind === 'executed' && failures === 1))) {
    return undefined;
  }
  const isExcused = withUpstreams.some(
    each => isMaintained(history, each) && truthOf(history, each) !== 'good',
  );
  if (isExcused && (!fault || fault === 'it is late')) {
    return undefined;
  }
  if (fault === 'it is late') {
    const since = Math.max(dataOf(dashboard)[0]?.at ?? declaredAt, editedAt);
    return (
      now > lateFrom(history, dashboard, since) + HOUR && [fault, withUpstreams]
    );
  }
  if (fault) {
    return [fault, [dashboard]];
  }
  const unattended = history
    .upstreamsOf(dashboard)
    .some(
      upstream =>
        isLost(history, upstream) ||
        (upstream.state !== 'active' &&
          !(upstream.mutedUntil > now) &&
          ownFaults(history, upstream).length > 0),
    );
  return (
    unattended && ['an upstream that nobody attends to is bad', withUpstreams]
  );
}

export function holdTroubleIsTold(history) {
  const { now } = history.clock;
  const isTold = ({ name, owner }) =>
    [...history.alerts.values()].some(
      ({ recipient, about = name }) =>
        recipient === `group:default/${owner}` && about === name,
    );

  for (const dashboard of history.dashboards) {
    const [trouble, candidates] =
      (!isQuiet(history, dashboard) && alarmOf(history, dashboard)) || [];
    dashboard.alarmingSince = trouble && (dashboard.alarmingSince ?? now);
    if (trouble && now - dashboard.alarmingSince > PATIENCE) {
      const holds = candidates.some(isTold);
      history.hold(
        'lasting trouble reaches someone',
        holds,
        dashboard,
        trouble,
      );
    }
  }
}

export async function holdSurfacesAgree(history, rows, backend) {
  const dashboard = history.dice.pick(history.listed());
  if (dashboard && rows.has(dashboard.name)) {
    const row = rows.get(dashboard.name);
    const page = await backend.ok('GET', pathOf(dashboard.name));
    const key = await backend.key(dashboard, 'badge');
    const { text } = await backend.send('GET', `/badge/${key}.svg`);
    const holds =
      Object.keys(row).every(field => isEqual(row[field], page[field])) &&
      text.includes(`Status: ${row.verdict.replaceAll('_', ' ')}`);
    const problem = `the list says ${row.verdict}, and the page ${page.verdict}`;
    history.hold('list, page and badge agree', holds, dashboard, problem);
  }
}

/** The counts are over all the histories of a batch, so the first answers for them. */
export async function holdCountsAgree(history, rows, backend) {
  const { total, counts, attention } = await backend.ok('GET', '/summary');
  const all = [...rows.values()];
  const summary = { total, needy: attention.total, ...pickBy(counts) };
  const list = {
    total: all.length,
    needy: all.filter(row => row.needsAttention).length,
    ...countBy(all, 'verdict'),
  };
  const text = JSON.stringify({ summary, list });
  history.hold(
    'the counts agree',
    isEqual(summary, list),
    { name: 'The batch' },
    text,
  );
}

/** The report on a wait must be exact, but for the time in which the manual allows two verdicts. */
export function holdReport(history, items, { from, to }) {
  for (const dashboard of history.listed()) {
    const { time, trusted } = items.get(dashboard.name);
    const spans = dashboard.spans.get(from) ?? [
      { length: to - from, kinds: ['unknown'] },
    ];
    const bounds = Object.fromEntries(
      KINDS_OF_TIME.map(kind => [kind, boundsOf(spans, kind)]),
    );
    const text = `from ${formatTime(from)} it has ${JSON.stringify({ trusted, ...pickBy(time) })}, for ${JSON.stringify(pickBy(bounds, ([, most]) => most))}`;

    if (spans.every(({ kinds }) => kinds.length === 1)) {
      const wanted = mapValues(bounds, ([least]) => least);
      const counted = wanted.upToDate + wanted.trouble;
      const share = counted > 0 ? wanted.upToDate / counted : null;
      const holds = isEqual([time, trusted], [wanted, share]);
      history.hold("the report equals the oracle's", holds, dashboard, text);
    } else {
      history.hold(
        "the report is within the oracle's bounds",
        Object.entries(bounds).every(
          ([kind, [least, most]]) => least <= time[kind] && time[kind] <= most,
        ),
        dashboard,
        text,
      );
    }
  }
}
