import {
  runsOnRequest,
  type Definition,
  type Failure,
} from 'backstage-plugin-data-refresh-common/internal';
import { differenceBy, groupBy } from 'lodash';
import { hasCome } from '../../platform/time';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import type { MonitoredSubject } from '../monitors/recordMonitors';
import type { RunRecord } from '../runs/RunRecord';
import {
  checksTable,
  getChecks,
  goesWithRuns,
  isDeclared,
  isMonitor,
  isOnData,
  isReported,
  queueOf,
  unjudged,
  type CheckRecord,
  type Judgement,
} from './CheckRecord';
import { checksEvent } from './checkState';
import { redeclare } from './redeclare';
import { afterRun, judged, outdated, type Fate } from './transitions';

/** The only writer of checks: it changes those of locked dashboards, and tells their statuses. */
export async function updateChecks(
  locked: LockedStatuses,
  dashboardIds: number[],
  change: (checks: CheckRecord[], dashboardId: number) => CheckRecord[],
): Promise<void> {
  const { tx } = locked;
  const stored = groupBy(await getChecks(tx, dashboardIds), 'dashboardId');
  const changed: CheckRecord[] = [];

  for (const id of dashboardIds) {
    const before = stored[id] ?? [];
    const after = change(before, id);
    changed.push(...after.filter(check => !before.includes(check)));
    const gone = differenceBy(before, after, 'name').map(({ name }) => name);
    if (gone.length > 0) {
      await checksTable.where(tx, { dashboardId: id, name: gone }).delete();
    }
    if (before.length + after.length > 0) {
      locked.record(id, checksEvent(after));
    }
  }

  await checksTable.upsert(tx, changed, 'dashboardId', 'name');
}

/** A monitor or another tool's test keeps its state in another file, but not what it has shown of the data. */
function movedTo(location: string, check: CheckRecord): CheckRecord {
  const { result } = check;
  return check.location === location
    ? check
    : {
        ...check,
        location,
        result: result && { ...result, detail: undefined, measured: undefined },
      };
}

export function declareChecks(
  locked: LockedStatuses,
  dashboards: Map<number, Definition & { location: string }>,
): Promise<void> {
  return updateChecks(locked, [...dashboards.keys()], (before, dashboardId) => {
    const {
      checks,
      source: ownSource,
      location,
      monitors,
      datasets,
    } = dashboards.get(dashboardId)!;

    // Another tool's tests stay for as long as the dashboard follows the same thing.
    const hash = String(locked.get(dashboardId).version);
    const isWatched = ({ definition: { table } }: CheckRecord): boolean =>
      table === undefined
        ? datasets.length > 0
        : checks.some(
            each => each.rule.kind === 'table' && each.table === table,
          );
    const undeclared = before.filter(
      check =>
        (isMonitor(check.definition)
          ? monitors !== 'off' && isWatched(check)
          : isReported(check.definition) && check.hash === hash) &&
        !checks.some(({ name }) => name === check.name),
    );
    const own = redeclare(
      before.filter(({ definition }) => isDeclared(definition)),
      checks,
      { dashboardId, ownSource, location },
      locked.get(dashboardId),
      locked.now,
    );
    return [...own, ...undeclared.map(check => movedTo(location, check))];
  });
}

/** Has the checks of some dashboards run now: all of them, or those that `isWanted` picks. */
export function requestChecks(
  locked: LockedStatuses,
  dashboardIds: number[],
  isWanted: (check: CheckRecord) => boolean = () => true,
): Promise<void> {
  return updateChecks(locked, dashboardIds, checks =>
    checks.map(check =>
      runsOnRequest(check.definition.rule.kind) && isWanted(check)
        ? { ...check, dueAt: locked.now }
        : check,
    ),
  );
}

/** A check as it stood when it ran, and what it found. */
export interface JudgedCheck {
  check: CheckRecord;
  result: Judgement;
  /** What a `table` check has seen for the table's monitors. */
  monitored?: MonitoredSubject;
}

/** What one run found, and what became of the data that it looked at. */
export interface Findings {
  dashboardId: number;
  results: JudgedCheck[];
  fate: Fate;
}

function withFindings(
  check: CheckRecord,
  { results, fate }: Findings,
  now: number,
): CheckRecord {
  if (!isDeclared(check.definition)) {
    return check;
  }

  const found = results.find(each => each.check.hash === check.hash);
  if (!found) {
    if (isOnData(check)) {
      return fate === 'published' ? outdated(check, now) : check;
    }
    return fate !== 'served' && goesWithRuns(check)
      ? afterRun(check, now)
      : check;
  }
  // A refresh has the newer data, whichever of the two ends first.
  if (fate === 'served' && check.revision !== found.check.revision) {
    return check;
  }
  return judged(check, found.check, found.result, fate, now);
}

/**
 * Stores results, except for checks that were edited or judged anew meanwhile.
 * If new data is published along with them, older results on data no longer hold.
 */
export function recordFindings(
  locked: LockedStatuses,
  all: Findings[],
): Promise<void> {
  const byDashboard = groupBy(all, 'dashboardId');
  return updateChecks(
    locked,
    Object.keys(byDashboard).map(Number),
    (checks, id) =>
      checks.map(check =>
        byDashboard[id].reduce(
          (latest, findings) => withFindings(latest, findings, locked.now),
          check,
        ),
      ),
  );
}

/** Makes errors of the checks that a run was to judge and could not, so that none waits for ever. */
export function failDueChecks(
  locked: LockedStatuses,
  { dashboardId, source }: Pick<RunRecord, 'dashboardId' | 'source'>,
  { reason }: Failure,
): Promise<void> {
  const { now } = locked;
  return updateChecks(locked, [dashboardId], checks =>
    checks.map(check =>
      hasCome(check.dueAt, now) && queueOf(check) === source
        ? judged(
            check,
            check,
            {
              ...unjudged(check.name, reason),
              transient: true,
              sql: [],
              origins: [],
            },
            'served',
            now,
          )
        : check,
    ),
  );
}
