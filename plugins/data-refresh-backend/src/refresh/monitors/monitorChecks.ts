import type { MonitorKind } from 'backstage-plugin-data-refresh-common/internal';
import { compact, isEqual, map, uniq } from 'lodash';
import { parseKey } from '../../query/measure/Measurement';
import type { Origin } from '../../query/sources/Source';
import {
  MONITOR_POSITION,
  newCheck,
  type CheckRecord,
  type Judgement,
} from '../checks/CheckRecord';
import { historyWith } from '../checks/transitions';
import type { MonitorFinding } from './Learned';
import { subjectKey, type MonitorSubject } from './records';

const MOST_SENTENCES = 3;

/** What each monitor watches, and what anyone may be told when it finds something. */
const WORDS: Record<MonitorKind, { watches: string; found: string }> = {
  columns: {
    watches: 'Watches for a column that goes, or changes kind.',
    found: 'A column is gone, or has changed kind.',
  },
  emptied: {
    watches: 'Watches for data or a column that becomes empty.',
    found: 'It has no rows, or a column has no values.',
  },
  rows: {
    watches: 'Watches the row count.',
    found: 'The row count is unusual.',
  },
  sums: {
    watches: 'Watches the sum of each numeric column.',
    found: 'A sum is unusual.',
  },
  nulls: {
    watches: 'Watches the share of NULLs in each column.',
    found: 'A column has more NULLs than usual.',
  },
  categories: {
    watches: 'Watches for a usual value that vanishes.',
    found: 'A value that was always there has vanished.',
  },
  keys: {
    watches: 'Watches for a unique key that starts to repeat.',
    found: 'A key that was always unique now repeats.',
  },
  freshness: {
    watches: 'Watches for new data that stops arriving.',
    found: 'New data is overdue.',
  },
};

/** Whose monitor it is, and where its values came from. */
export interface MonitorPlace {
  dashboardId: number;
  subject: MonitorSubject;
  location: string;
  origins: Origin[];
}

export function monitorHash(
  subject: MonitorSubject,
  kind: MonitorKind,
): string {
  return `${kind} ${subjectKey(subject)}`;
}

/** Whether a monitor has failed, as opposed to warned. */
export function isFailing({ state, severity }: CheckRecord): boolean {
  return state === 'failed' && severity === 'error';
}

/** A monitor that has found nothing yet. A check that someone wrote keeps its name. */
export function newMonitor(
  { dashboardId, subject, location, origins }: MonitorPlace,
  kind: MonitorKind,
  others: CheckRecord[],
): CheckRecord {
  const plain = `${subject.dataset ?? subject.table}: ${kind}`;
  const name = others.some(other => other.name === plain)
    ? `${plain} (automatic)`
    : plain;
  return newCheck({
    dashboardId,
    name,
    position: MONITOR_POSITION,
    hash: monitorHash(subject, kind),
    definition: {
      ...subject,
      name,
      description: WORDS[kind].watches,
      severity: 'error',
      blocking: false,
      covers: [],
      rule: { kind: 'monitor', monitor: kind },
    },
    ownSource: origins.at(-1)!.source,
    location,
    severity: 'error',
    state: 'pending',
    history: [],
  });
}

/** A monitor with a new result. It is a warning or blocks for as long as that result does. */
export function withMonitorResult(
  check: CheckRecord,
  result: Judgement,
  now: number,
  { warns = false, holds = false } = {},
): CheckRecord {
  const severity = warns ? 'warn' : 'error';
  return {
    ...check,
    definition: { ...check.definition, severity, blocking: holds },
    severity,
    state: result.state,
    result,
    checkedAt: now,
    revision: check.revision + 1,
    history: historyWith(check.history, result, now),
  };
}

function messageFor(kind: MonitorKind, finding?: MonitorFinding): string {
  switch (finding?.state) {
    case undefined:
      return 'There was nothing to measure.';
    case 'pending':
      return 'This monitor is still learning what is usual.';
    case 'passed':
      return 'Nothing is unusual.';
    default:
      return WORDS[kind].found;
  }
}

/** The column that a deviation's key is about, if any. */
function columnOf(kind: MonitorKind, key: string): string {
  if (kind === 'columns' || kind === 'emptied' || kind === 'keys') {
    return key;
  }
  return kind === 'freshness' ? '' : parseKey(key).column;
}

/** A monitor after a finding, or after a look that gave it none. It is the same object if nothing has changed. */
export function withFinding(
  check: CheckRecord,
  kind: MonitorKind,
  finding: MonitorFinding | undefined,
  { subject, origins, location }: MonitorPlace,
  { published, now }: { published: boolean; now: number },
): CheckRecord {
  const { state = 'pending', deviations = [] } = finding ?? {};
  // Only a dataset can be held back. Readers get a table straight from its warehouse.
  const holds = !!finding?.holds && !subject.table;
  if (state === 'pending' && isFailing(check)) {
    return check.result!.outdated
      ? check
      : { ...check, result: { ...check.result!, outdated: true } };
  }
  if (state === 'passed' && check.state === 'passed') {
    return check;
  }

  const found = deviations.filter(each => each.state === state);
  const sentences = uniq(map(found, 'sentence'));
  const columns = uniq(compact(found.map(({ key }) => columnOf(kind, key))));
  const more = sentences.length - MOST_SENTENCES;
  const result: Judgement = {
    state: state === 'warned' ? 'failed' : state,
    message: messageFor(kind, finding),
    sql: [],
    origins,
    ...(sentences.length > 0 && {
      measured: [
        ...sentences.slice(0, MOST_SENTENCES),
        ...(more > 0 ? [`And ${more} more.`] : []),
      ].join(' '),
      unpublished: !published,
    }),
    ...(columns.length > 0 && { columns }),
  };
  const warns = state === 'warned';
  const isSame =
    isEqual(result, check.result) &&
    holds === check.definition.blocking &&
    warns === (check.severity === 'warn');
  return isSame
    ? check
    : withMonitorResult({ ...check, location }, result, now, { warns, holds });
}
