import type {
  Lapse,
  LapseCause,
  Plan,
} from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { DateTime } from 'luxon';
import type { Settings } from '../../platform/config/readSettings';
import type { Context } from '../../platform/Context';
import { Table, type Row } from '../../platform/database/Table';
import { hasCome } from '../../platform/time';

/** What is stored of a plan. */
export interface PlanFacts {
  name: string;
  suspension: Plan['suspension'];
  exhausted: 'run_time' | 'storage' | null;
  /** The month in which each notice that still stands was sent. */
  noticed: Record<string, string>;
}

export type PlanState = Settings['plans'][string] &
  PlanFacts & { expiresAt: number | null };

export const plansTable = new Table<PlanFacts>({
  name: 'text',
  suspension: 'json',
  exhausted: 'text',
  noticed: 'json',
});

/** Each configured plan, with what is stored of it. */
export async function getPlans(
  db: Knex,
  { plans, timezone }: Settings,
): Promise<PlanState[]> {
  const rows: Row[] = Object.keys(plans).length > 0 ? await db('plans') : [];
  const stored = rows.map(plansTable.fromRow);
  return Object.entries(plans).map(([name, plan]) => ({
    ...plan,
    ...(stored.find(each => each.name === name) ?? {
      name,
      suspension: null,
      exhausted: null,
      noticed: {},
    }),
    // `until` is the last day that it covers.
    expiresAt: plan.until
      ? DateTime.fromISO(plan.until, { zone: timezone })
          .plus({ days: 1 })
          .toMillis()
      : null,
  }));
}

/** From when it stops refreshes, as far as is known now. */
export function lapsesAt({
  suspension,
  exhausted,
  expiresAt,
}: PlanState): number | null {
  return suspension || exhausted ? 0 : expiresAt;
}

export function lapseOf(plan: PlanState, now: number): Lapse | null {
  const expired = hasCome(plan.expiresAt, now) && 'expired';
  const cause = (plan.suspension && 'suspended') || expired || plan.exhausted;
  if (!cause) {
    return null;
  }
  const why: Record<LapseCause, string> = {
    suspended: `is suspended: ${plan.suspension?.reason}`,
    expired: `ended on ${plan.until}.`,
    run_time: "has used up this month's run time.",
    storage: 'has used up its storage.',
  };
  return {
    plan: plan.name,
    cause,
    reason: `Plan "${plan.name}" ${why[cause]}`,
    renewUrl: plan.renewUrl ?? null,
  };
}

/** The lapse of each plan that has one, by name. */
export async function getLapses(
  { db, settings }: Context,
  now: number,
): Promise<Map<string | null, Lapse>> {
  const lapses = (await getPlans(db, settings)).flatMap(
    plan => lapseOf(plan, now) ?? [],
  );
  return new Map(lapses.map(lapse => [lapse.plan, lapse]));
}

/** The ids of a plan's dashboards: those of any of its owners or sources. */
export function selectMembers(
  db: Knex,
  { owners, sources }: PlanState,
): Knex.QueryBuilder {
  return db('dashboards')
    .where(query => query.whereIn('owner', owners).orWhereIn('source', sources))
    .select('id');
}
