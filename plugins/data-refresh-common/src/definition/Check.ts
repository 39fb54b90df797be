import type { Schedule } from '../schedule/Schedule';
import type { Alerts } from './alertsSchema';

/** What makes a check fail. Shares are fractions, and durations canonical text. */
export type CheckRule =
  | { kind: 'sql'; sql: string }
  | { kind: 'exists'; sql: string }
  | { kind: 'threshold'; sql: string; min?: number; max?: number }
  | { kind: 'freshness'; column: string; within: string; timezone?: string }
  | {
      kind: 'volume';
      column: string;
      weeks: number;
      min: number;
      max: number;
      timezone?: string;
    }
  | {
      kind: 'anomaly';
      column: string;
      measure: string;
      per: 'day' | 'hour';
      by?: string;
      timezone?: string;
    }
  | { kind: 'grain'; columns: string[] }
  | {
      kind: 'unknown';
      column: string;
      values: (string | number | boolean)[];
      max: number;
    }
  | {
      kind: 'reconcile';
      sql: string;
      against: { sql: string; source?: string };
      by: string[];
      tolerance: number;
    }
  | { kind: 'rows'; min?: number; max?: number }
  | { kind: 'changesWithin'; within: string }
  | { kind: 'maxAge'; within: string }
  | { kind: 'table'; scan: boolean };

/** The kinds that people write. A `table` check stands for an entry of `tables`. */
export type CheckKind = Exclude<CheckRule['kind'], 'table'>;

export const CHECK_KINDS = [
  'sql',
  'exists',
  'threshold',
  'freshness',
  'volume',
  'anomaly',
  'grain',
  'unknown',
  'reconcile',
  'rows',
  'changesWithin',
  'maxAge',
] as const satisfies CheckKind[];

export const CHECK_SEVERITIES = ['error', 'warn'] as const;

export interface Check {
  name: string;
  description?: string;
  severity: (typeof CHECK_SEVERITIES)[number];
  blocking: boolean;
  /** As `dataset.column`. */
  covers: string[];
  /** With it, the check reads the run's data and not a source. */
  dataset?: string;
  /** By default the dashboard's own. */
  source?: string;
  table?: string;
  where?: string;
  /** Without one, it goes with every run. */
  schedule?: Schedule;
  /** With `to`, it has incidents of its own, told to those routes alone. */
  alerts?: Pick<Alerts, 'to' | 'showRows'>;
  showRows?: boolean;
  /** The project whose config asks for it, and so allows its source. */
  project?: { name: string; scansPerDay: number };
  rule: CheckRule;
}

/** Whether it judges a run's data, as opposed to a source or the clock. */
export function readsData({ dataset, rule }: Check): boolean {
  return (
    dataset !== undefined ||
    rule.kind === 'rows' ||
    rule.kind === 'changesWithin'
  );
}

/** The sources that a check queries, each with the key that names it. */
export function sourcesOfCheck(
  check: Check,
  ownSource: string,
): { key: string; name: string }[] {
  const { rule, source = ownSource } = check;
  const queriesSource = !readsData(check) && rule.kind !== 'maxAge';
  return [
    ...(queriesSource ? [{ key: 'source', name: source }] : []),
    ...(rule.kind === 'reconcile'
      ? [
          {
            key: 'reconcile.against.source',
            name: rule.against.source ?? ownSource,
          },
        ]
      : []),
  ];
}
