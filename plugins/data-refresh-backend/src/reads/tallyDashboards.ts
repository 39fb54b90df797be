import { VERDICTS, type Verdict } from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { min, sumBy } from 'lodash';
import { verdictSql } from '../status/verdictSql';
import { selectListed, type Scope } from './Listed';

const DEADLINES = [
  'stale_at',
  'check_failed_at',
  'lapses_at',
  'unknown_at',
] as const;

export interface Tally {
  total: number;
  counts: Record<Verdict, number>;
  inProgress: number;
  needingAttention: number;
  nextRunAt: number | null;
  /** The first deadline still to come. */
  changesAt: number | null;
}

interface Group {
  verdict: Verdict;
  total: string;
  in_progress: string;
  attention: string;
  next_run_at: string | null;
  stale_at: string | null;
  check_failed_at: string | null;
  lapses_at: string | null;
  unknown_at: string | null;
}

/** Counts dashboards as they stand at `now`, in one pass over their statuses. */
export async function tallyDashboards(
  db: Knex,
  scope: Scope,
  now: number,
): Promise<Tally> {
  const sql = verdictSql(now);
  const groups: Group[] = await selectListed(db, scope)
    .joinRaw(sql.join)
    .select({
      verdict: db.raw(sql.verdict),
      total: db.raw('count(*)'),
      in_progress: db.raw('count(status.active_run_id)'),
      attention: db.raw(`count(*) filter (where ${sql.needsAttention})`),
      next_run_at: db.raw(
        `min(status.next_run_at) filter (where not ${sql.lapsed})`,
      ),
      ...Object.fromEntries(
        DEADLINES.map(column => [
          column,
          db.raw('min(??) filter (where ?? > ?)', [column, column, now]),
        ]),
      ),
    })
    .groupByRaw('1');

  const sum = (key: keyof Group, of = groups): number =>
    sumBy(of, group => Number(group[key]));
  const countOf = (verdict: Verdict): [Verdict, number] => [
    verdict,
    sum(
      'total',
      groups.filter(group => group.verdict === verdict),
    ),
  ];
  const first = (...keys: (keyof Group)[]): number | null =>
    min(
      groups
        .flatMap(group => keys.flatMap(key => group[key] ?? []))
        .map(Number),
    ) ?? null;
  return {
    total: sum('total'),
    counts: Object.fromEntries(VERDICTS.map(countOf)) as Tally['counts'],
    inProgress: sum('in_progress'),
    needingAttention: sum('attention'),
    nextRunAt: first('next_run_at'),
    changesAt: first(...DEADLINES),
  };
}

/** How many dashboards each lapsed plan has stopped. */
export async function countLapsed(
  db: Knex,
  scope: Scope,
  now: number,
): Promise<Map<string, number>> {
  const rows: { plan: string; total: string }[] = await selectListed(db, scope)
    .where('lapses_at', '<=', now)
    .whereNot('state', 'archived')
    .groupBy('plan')
    .select('plan')
    .count({ total: '*' });
  return new Map(rows.map(row => [row.plan, Number(row.total)]));
}
