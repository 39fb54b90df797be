import { unknownName, type Plan } from 'backstage-plugin-data-refresh-common';
import type { Knex } from 'knex';
import { isEqual } from 'lodash';
import type { Context } from '../../platform/Context';
import type { SnapshotStore } from '../snapshots/SnapshotStore';
import { monthOf, SECOND, toIso } from '../../platform/time';
import { announce } from '../../alerting/announce';
import { reassignPlans } from './assignPlans';
import { exhaustedBy, newNotices, type Usage } from './notices';
import {
  getPlans,
  lapseOf,
  plansTable,
  selectMembers,
  type PlanFacts,
  type PlanState,
} from './planState';

const REVIEW_EVERY = 5 * SECOND;

/** Measures what plans have used, and stops and resumes their dashboards. */
export class Plans {
  private reviewedAt = -Infinity;

  constructor(
    private readonly context: Context,
    private readonly snapshots: SnapshotStore,
  ) {
    for (const [name, { sources }] of Object.entries(context.settings.plans)) {
      const unknown = sources.find(source => !context.sources.has(source));
      if (unknown) {
        const message = unknownName('source', unknown, [
          ...context.sources.keys(),
        ]);
        throw new Error(
          `Invalid config. dataRefresh.plans.${name}.sources: ${message}`,
        );
      }
    }
  }

  async reviewIfDue(): Promise<void> {
    const first = this.reviewedAt === -Infinity;
    if (this.context.clock() - this.reviewedAt >= REVIEW_EVERY) {
      // After a start, the config may differ from what the statuses were given.
      if ((await this.review()) || first) {
        await reassignPlans(this.context);
      }
      this.reviewedAt = this.context.clock();
    }
  }

  async list(): Promise<Plan[]> {
    const { db, clock, settings } = this.context;
    const plans: Plan[] = [];
    for (const plan of await getPlans(db, settings)) {
      const { name, owners, sources, limits, suspension } = plan;
      const [{ total }] = await selectMembers(db, plan)
        .whereNot({ hash: '' })
        .clearSelect()
        .count({ total: '*' });
      plans.push({
        name,
        owners,
        sources,
        suspension,
        dashboards: Number(total),
        expiresAt: toIso(plan.expiresAt),
        runTime: {
          used: await this.runTimeOf(plan),
          limit: limits.runTimePerMonth ?? null,
        },
        storage: {
          used: await this.storageOf(plan),
          limit: limits.storage ?? null,
        },
        lapse: lapseOf(plan, clock()),
      });
    }
    return plans;
  }

  async setSuspension(
    name: string,
    suspension: Plan['suspension'],
  ): Promise<void> {
    await this.update(name, async plan => ({
      // A billing system that repeats itself makes no news.
      suspension:
        suspension && plan.suspension?.reason === suspension.reason
          ? plan.suspension
          : suspension,
    }));
    await this.review();
    await reassignPlans(this.context);
  }

  /** Resolves to whether any plan has been used up, or freed. */
  private async review(): Promise<boolean> {
    const { db, clock, settings } = this.context;
    const month = monthOf(clock(), settings.timezone);
    let changed = false;

    for (const found of await getPlans(db, settings)) {
      const usage = await this.usageOf(found);
      const exhausted = exhaustedBy(found, usage);
      const news = (plan: PlanState): ReturnType<typeof newNotices> =>
        newNotices({ ...plan, exhausted }, usage, month, clock());
      if (
        exhausted !== found.exhausted ||
        !isEqual(news(found).noticed, found.noticed)
      ) {
        changed ||= exhausted !== found.exhausted;
        // Worked out again under the lock, so that two replicas send one notice.
        await this.update(found.name, async (plan, tx) => {
          const { notices, noticed } = news(plan);
          await announce(this.context, tx, plan, notices);
          return { exhausted, noticed };
        });
      }
    }
    return changed;
  }

  private async usageOf(plan: PlanState): Promise<Usage> {
    const { runTimePerMonth, storage: limit } = plan.limits;
    let storage = limit ? await this.storageOf(plan) : 0;
    if (limit && storage >= limit) {
      await this.snapshots.dropUnserved(selectMembers(this.context.db, plan));
      storage = await this.storageOf(plan);
    }
    return {
      runTime: runTimePerMonth ? await this.runTimeOf(plan) : 0,
      storage,
    };
  }

  private storageOf(plan: PlanState): Promise<number> {
    // What a removed dashboard left cannot be freed by anyone, so it is not held against them.
    return this.snapshots.bytesOf(
      selectMembers(this.context.db, plan).whereNot({ hash: '' }),
    );
  }

  private async runTimeOf(plan: PlanState): Promise<number> {
    const { db, clock, settings } = this.context;
    const [{ total }] = await db('status')
      .where({ run_time_month: monthOf(clock(), settings.timezone) })
      .whereIn('dashboard_id', selectMembers(db, plan))
      .sum({ total: 'run_time' });
    return Number(total ?? 0);
  }

  private async update(
    name: string,
    change: (
      plan: PlanState,
      tx: Knex.Transaction,
    ) => Promise<Partial<PlanFacts>>,
  ): Promise<void> {
    await this.context.db.transaction(async tx => {
      await tx('plans')
        .insert({ name, noticed: '{}' })
        .onConflict('name')
        .merge(['name']);
      const plan = (await getPlans(tx, this.context.settings)).find(
        each => each.name === name,
      )!;
      await tx('plans')
        .where({ name })
        .update(plansTable.toRow(await change(plan, tx)));
    });
  }
}
