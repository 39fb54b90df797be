import type {
  Lapse,
  LapseCause,
  Plan,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import { DateTime } from 'luxon';
import type { Settings } from '../../platform/config/readSettings';
import type { Context } from '../../platform/Context';
import { column, Table, type RecordOf } from '../../platform/database/Table';
import { hasCome } from '../../platform/time';

export const plansTable = new Table('plans', {
  name: column.text,
  suspension: column.json<Plan['suspension']>().orNull,
  /** The limit that the plan has used up. */
  exhausted: column.oneOf<'run_time' | 'storage'>().orNull,
  /** The month in which each notice that still stands was sent. */
  noticed: column.json<Record<string, string>>(),
});

export type PlanFacts = RecordOf<typeof plansTable>;

export type PlanState = Settings['plans'][string] &
  PlanFacts & { expiresAt: number | null };

/** Each configured plan, with what is stored of it. */
export async function getPlans(
  db: Knex,
  { plans, timezone }: Settings,
): Promise<PlanState[]> {
  const stored = await plansTable.find(db, { name: Object.keys(plans) });
  return Object.entries(plans).map(([name, plan]) => ({
    ...plan,
    ...(stored.find(each => each.name === name) ??
      plansTable.create({ name, noticed: {} })),
    // `until` is the last day that it covers.
    expiresAt: plan.until
      ? DateTime.fromISO(plan.until, { zone: timezone })
          .plus({ days: 1 })
          .toMillis()
      : null,
  }));
}

/** From when a plan stops refreshes, as far as is known now. */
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
