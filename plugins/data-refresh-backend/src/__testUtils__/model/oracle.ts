// What is really so about a dashboard's data. It follows from the simulated
// world and the manual's promises alone, and must use nothing of the backend's.
import { findLast, groupBy, sortBy } from 'lodash';
import { DAY, HOUR, MINUTE, SCHEDULES } from './calendar';
import { SNAPSHOT } from './History';

/** Within this of a deadline, either verdict is right. */
const SLACK = MINUTE;
/** A job that ends this long before a slot may count for it. */
const EARLY = 10 * MINUTE;

/** The results of each model, test or whole run, in the order in which they came about. */
const partsOf = ({ results }) =>
  Object.values(groupBy(sortBy(results, 'at'), 'part'));

const isData = ({ ok, isTest }) => ok && !isTest;

/** The results that the data now consists of, the oldest first. */
export function dataOf(dashboard) {
  const built = partsOf(dashboard).flatMap(
    part => findLast(part, isData) ?? [],
  );
  // A dbt snapshot can fail, but has no say in the age of the models.
  const models = built.filter(({ part }) => part !== SNAPSHOT);
  return sortBy(models.length > 0 ? models : built, 'at');
}

/** When data of a certain time is late on a schedule by the clock. */
function deadlineOf({ kind, schedule, grace }, time) {
  const { next } = SCHEDULES[schedule];
  const first = next(time);
  if (grace || first === Infinity) {
    return { soonest: first + HOUR, latest: first + HOUR };
  }
  const period = next(first) - first;
  const twoSlots = Math.max(first + period, time + 2 * period);
  return period > DAY
    ? {
        soonest: first + (kind === 'executed' ? HOUR : DAY),
        latest: first + DAY,
      }
    : { soonest: twoSlots, latest: twoSlots };
}

/** Since when every scheduled upstream has been known to have newer data than `time`. */
export function behindSince(history, dashboard, time) {
  const times = history
    .upstreamsOf(dashboard)
    .filter(({ schedule }) => schedule !== 'manual')
    .map(upstream => {
      const newer = upstream.results.filter(
        each => each.whole && each.at > time,
      );
      const since = Math.min(...newer.map(({ heardAt }) => heardAt));
      return upstream.goneAt ? Infinity : since;
    });
  // An edit may be what made it due, as when an upstream loses its schedule.
  const edits = [dashboard, ...history.upstreamsOf(dashboard)].map(
    ({ editedAt }) => editedAt,
  );
  return times.length > 0 ? Math.max(...times, ...edits) : Infinity;
}

/** From when data of a certain time is surely late. */
export function lateFrom(history, dashboard, time) {
  if (dashboard.schedule === 'after upstream') {
    return behindSince(history, dashboard, time) + HOUR + SLACK;
  }
  const latest = at => deadlineOf(dashboard, at).latest;
  const { next } = SCHEDULES[dashboard.schedule];
  const credited = dashboard.kind !== 'executed' && next(time) - time <= EARLY;
  return latest(credited ? next(time) : time + SLACK) + SLACK;
}

function mayBeLate(history, dashboard, time) {
  const { now } = history.clock;
  if (dashboard.schedule !== 'after upstream') {
    // A run that was missed under an earlier schedule is still missing.
    return (
      dashboard.rescheduledAt > time ||
      now > deadlineOf(dashboard, time).soonest - SLACK
    );
  }
  const isNews = result =>
    isData(result) && result.at >= time && result.at < now - HOUR + SLACK;
  // An upstream that was declared anew may have had news under its earlier owner.
  return history
    .upstreamsOf(dashboard)
    .some(
      ({ results, declaredAt }) => declaredAt > time || results.some(isNews),
    );
}

/** The faults that a dashboard has of its own, whatever its upstreams do. */
export function ownFaults(history, dashboard) {
  const [oldest] = dataOf(dashboard);
  const faults = partsOf(dashboard)
    // A test that was skipped has neither passed nor failed.
    .map(part => findLast(part, ({ ok }) => ok !== undefined))
    .filter(result => result?.ok === false)
    .map(({ part }) => `${part} failed`);
  if (dashboard.mistake) {
    faults.push('its definition has a mistake');
  }
  if (oldest?.dirty && dashboard.checked === oldest) {
    faults.push('its check fails');
  }
  const time = oldest?.at ?? dashboard.declaredAt;
  if (history.clock.now > lateFrom(history, dashboard, time)) {
    faults.push('it is late');
  }
  return faults;
}

/** Why the data is surely not to be trusted. */
export function faultsOf(history, dashboard) {
  const faults = ownFaults(history, dashboard);
  if (dataOf(dashboard).some(({ upstream }) => upstream === 'bad')) {
    faults.push('its data was read from a bad upstream');
  }
  if (upstreamOf(history, dashboard) === 'bad') {
    faults.push('an upstream is bad');
  }
  return faults;
}

/** Whether the manual leaves open if the data counts as good. */
function isInDoubt(history, dashboard) {
  const data = dataOf(dashboard);
  const parts = partsOf(dashboard);
  return (
    data.length === 0 ||
    dashboard.goneAt ||
    !dashboard.results.some(({ whole }) => whole) ||
    mayBeLate(history, dashboard, data[0].at) ||
    data.some(({ upstream }) => upstream !== 'good') ||
    parts.some(part => part.at(-1).ok === undefined) ||
    (dashboard.check && dashboard.checked !== data[0]) ||
    upstreamOf(history, dashboard) !== 'good'
  );
}

/** `bad`, `good`, or `unsure` where a green and a warning would both be right. */
export function truthOf(history, dashboard) {
  if (faultsOf(history, dashboard).length > 0) {
    return 'bad';
  }
  return isInDoubt(history, dashboard) ? 'unsure' : 'good';
}

/** Whether a dashboard has been out of the catalog for longer than a hiccup. */
export const isLost = ({ clock }, { goneAt }) =>
  clock.now - goneAt > 15 * MINUTE + SLACK;

/** The worst truth among a dashboard's upstreams. */
export function upstreamOf(history, dashboard) {
  const truths = history
    .upstreamsOf(dashboard)
    .map(each => (isLost(history, each) ? 'bad' : truthOf(history, each)));
  return ['bad', 'unsure'].find(truth => truths.includes(truth)) ?? 'good';
}

export const isMaintained = ({ clock }, { windows }) =>
  windows.some(({ until }) => until > clock.now);
