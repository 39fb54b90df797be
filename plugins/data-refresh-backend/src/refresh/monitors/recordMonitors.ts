import {
  MONITOR_KINDS,
  type MonitorKind,
} from 'backstage-plugin-data-refresh-common/internal';
import { isEmpty, isEqual, keyBy, map, pick, uniqWith } from 'lodash';
import type { Origin } from '../../query/sources/Source';
import { findDashboards } from '../../verdict/dashboards/DashboardRecord';
import type { LockedStatuses } from '../../verdict/status/reconcile';
import { isMonitor, type CheckRecord } from '../checks/CheckRecord';
import { updateChecks } from '../checks/updateChecks';
import {
  failedAfter,
  judgeMonitors,
  type JudgedMonitors,
} from './judgeMonitors';
import type { Learned, Observation } from './Learned';
import {
  isFailing,
  monitorHash,
  newMonitor,
  withFinding,
  type MonitorPlace,
} from './monitorChecks';
import {
  findMemories,
  forgetLearned,
  getLearned,
  keyOf,
  saveLearned,
  subjectKey,
  type MonitorSubject,
  type StoredLearning,
} from './records';

/** The monitors that can hold data back. Only they judge data that is not published. */
const HOLDING_KINDS: readonly MonitorKind[] = ['columns', 'emptied'];

/** One subject that has been looked at and judged. */
export interface MonitoredSubject extends JudgedMonitors {
  subject: MonitorSubject;
  origin: Origin;
  location: string;
  seen: Observation;
  /** What it was judged against. */
  before: Learned & Partial<Pick<StoredLearning, 'revision' | 'origins'>>;
}

export interface MonitoredRun {
  dashboardId: number;
  published: boolean;
  subjects: MonitoredSubject[];
  /** All the datasets that are monitored now. The monitors of any others end. */
  datasets?: string[];
}

/** The monitors that keep a run's data from being published, as they will be named. */
export function holdersOf(subjects: MonitoredSubject[]): string[] {
  return subjects.flatMap(({ subject, findings }) =>
    HOLDING_KINDS.flatMap(kind =>
      findings[kind]?.holds ? `${subject.dataset}: ${kind}` : [],
    ),
  );
}

/** Follows what has happened since the runs began: monitors were turned off, a file moved, or a failure was marked as normal. */
async function upToDate(
  { tx }: LockedStatuses,
  runs: MonitoredRun[],
): Promise<MonitoredRun[]> {
  const ids = map(runs, 'dashboardId');
  const stored = keyBy(await findMemories(tx, ids), keyOf);
  const dashboards = keyBy(
    await findDashboards(tx, { id: ids }, 'id', 'monitors', 'location'),
    'id',
  );
  const result: MonitoredRun[] = [];
  for (const run of runs) {
    const { dashboardId } = run;
    const subjects: MonitoredSubject[] = [];
    const { monitors, location } = dashboards[dashboardId];
    if (monitors === 'off' || location !== run.subjects[0].location) {
      continue;
    }
    for (const each of run.subjects) {
      const subject = subjectKey(each.subject);
      const { revision } = stored[keyOf({ dashboardId, subject })] ?? {};
      if (revision === each.before.revision) {
        subjects.push(each);
      } else {
        const [found] = await getLearned(tx, [dashboardId], subject);
        const before = found ?? { samples: [] };
        subjects.push({ ...each, before, ...judgeMonitors(before, each.seen) });
      }
    }
    result.push({ ...run, subjects });
  }
  return result;
}

/** Values that outlive a change of source may be read only by those who may read both. */
function originsOf({ before, origin, seen }: MonitoredSubject): Origin[] {
  const { memory, origins = [] } = before;
  const isAfresh = memory?.query !== seen.query && isEmpty(memory?.failed);
  return uniqWith([origin, ...(isAfresh ? [] : origins)], isEqual).reverse();
}

/** Data that is not published teaches nothing. Only why it was held is kept, for an owner to accept. */
function learnedFromHeld({
  before: { memory, samples },
  findings,
}: MonitoredSubject): Required<Learned> | undefined {
  const held = HOLDING_KINDS.filter(kind => findings[kind]?.holds);
  return memory && held.length > 0
    ? {
        samples,
        memory: {
          ...memory,
          failed: failedAfter(memory.failed, pick(findings, held)),
        },
      }
    : undefined;
}

/** Drops the monitors of datasets that are gone. A failed monitor stays if a new dataset has appeared, since that may be a rename. */
function withoutGone(
  checks: CheckRecord[],
  { published, datasets, subjects }: MonitoredRun,
): CheckRecord[] {
  if (!published || !datasets) {
    return checks;
  }
  const hasNew = subjects.some(({ before }) => !before.memory);
  return checks.flatMap(check => {
    const { definition, result } = check;
    const { dataset } = definition;
    if (!isMonitor(definition) || !dataset || datasets.includes(dataset)) {
      return check;
    }
    if (!isFailing(check)) {
      return [];
    }
    if (!hasNew) {
      return result!.outdated ? check : [];
    }
    return {
      ...check,
      definition: { ...definition, blocking: false },
      result: { ...result!, outdated: true, unpublished: false },
    };
  });
}

function withRun(
  before: CheckRecord[],
  run: MonitoredRun,
  now: number,
): CheckRecord[] {
  const { dashboardId, published } = run;
  const checks = new Map(
    withoutGone(before, run).map(check => [check.name, check]),
  );
  for (const each of run.subjects) {
    const { subject, location, findings, seen } = each;
    // What was not read again stays as it was judged.
    const isPartial = seen.recentOnly || seen.unchanged;
    const origins = originsOf(each);
    const place: MonitorPlace = { dashboardId, subject, location, origins };
    for (const kind of MONITOR_KINDS) {
      const hash = monitorHash(subject, kind);
      const finding = findings[kind];
      const stored = before.find(check => check.hash === hash);
      const counts =
        published ||
        finding?.holds ||
        (stored?.result?.unpublished && finding?.state === 'passed');
      if (counts && (finding || (stored && !isPartial))) {
        const check = stored ?? newMonitor(place, kind, [...checks.values()]);
        checks.set(
          check.name,
          withFinding(check, kind, finding, place, { published, now }),
        );
      }
    }
  }
  return [...checks.values()];
}

/** Stores what monitors have found and learned, in the transaction that ends their runs. */
export async function recordMonitors(
  locked: LockedStatuses,
  judged: MonitoredRun[],
): Promise<void> {
  const { tx, now } = locked;
  const looked = judged.filter(({ subjects }) => subjects.length > 0);
  if (looked.length === 0) {
    return;
  }
  const runs = await upToDate(locked, looked);
  await saveLearned(
    tx,
    runs.flatMap(({ dashboardId, published, subjects }) =>
      subjects.flatMap(each => {
        const { before, location } = each;
        const learned = published ? each.learned : learnedFromHeld(each);
        if (!learned) {
          return [];
        }
        const after = {
          ...learned,
          dashboardId,
          subject: subjectKey(each.subject),
          location,
          origins: originsOf(each),
          revision: before.revision ?? 0,
        };
        return { before: before.samples, after };
      }),
    ),
  );

  const byDashboard = Map.groupBy(runs, run => run.dashboardId);
  const ended = new Map<string, { dashboardId: number; subject: string }>();
  await updateChecks(locked, [...byDashboard.keys()], (checks, dashboardId) => {
    const own = byDashboard.get(dashboardId)!;
    const after = own.reduce((all, run) => withRun(all, run, now), checks);
    for (const { definition } of checks) {
      const isWatched = (check: CheckRecord): boolean =>
        isMonitor(check.definition) &&
        check.definition.dataset === definition.dataset;
      if (isMonitor(definition) && !after.some(isWatched)) {
        const key = { dashboardId, subject: subjectKey(definition) };
        ended.set(keyOf(key), key);
      }
    }
    return after;
  });
  for (const key of ended.values()) {
    await forgetLearned(tx, key);
  }
}
