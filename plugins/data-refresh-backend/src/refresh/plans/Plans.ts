import {
  unknownName,
  type Plan,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Knex } from 'knex';
import { isEqual } from 'lodash';
import { inTransaction } from '../../platform/database/transaction';
import { monthOf, SECOND, toIso, Wait } from '../../platform/time';
import { selectDashboardsOf } from '../../verdict/dashboards/DashboardRecord';
import { sumUsage } from '../runs/usage';
import { dropUnserved, sumSnapshotBytes } from '../snapshots/Snapshot';
import type { SourceContext } from '../SourceContext';
import { reassignPlans } from './assignPlans';
import {
  exhaustedBy,
  newNotices,
  type Notice,
  type PlanUsage,
} from './notices';
import {
  getPlans,
  lapseOf,
  plansTable,
  type PlanFacts,
  type PlanState,
} from './planState';

const REVIEW_EVERY = 5 * SECOND;

/** Measures what plans have used, and stops and resumes their dashboards. */
export class Plans {
  private readonly nextReview: Wait;
  private reviewed = false;

  constructor(
    private readonly context: SourceContext,
    /** Tells people, in the transaction that records the notices as sent. */
    private readonly announce: (
      tx: Knex.Transaction,
      plan: PlanState,
      notices: Notice[],
    ) => Promise<void>,
  ) {
    this.nextReview = new Wait(context.clock);
    for (const [name, { sources }] of Object.entries(context.settings.plans)) {
      const unknown = sources.find(
        source =>
          !context.sources.has(source) && !context.sources.mistakes.has(source),
      );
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
    if (this.nextReview.isOver) {
      // After a start, the config may differ from what the statuses were given.
      if ((await this.review()) || !this.reviewed) {
        await reassignPlans(this.context);
      }
      this.reviewed = true;
      this.nextReview.start(REVIEW_EVERY);
    }
  }

  async list(): Promise<Plan[]> {
    const { db, clock, settings } = this.context;
    const plans: Plan[] = [];
    for (const plan of await getPlans(db, settings)) {
      const { name, owners, sources, limits, suspension } = plan;
      const listed = await selectDashboardsOf(db, plan).whereNot({ hash: '' });
      plans.push({
        name,
        owners,
        sources,
        suspension,
        dashboards: listed.length,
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
          await this.announce(tx, plan, notices);
          return { exhausted, noticed };
        });
      }
    }
    return changed;
  }

  private async usageOf(plan: PlanState): Promise<PlanUsage> {
    const { runTimePerMonth, storage: limit } = plan.limits;
    let storage = limit ? await this.storageOf(plan) : 0;
    if (limit && storage >= limit) {
      await dropUnserved(
        this.context.db,
        selectDashboardsOf(this.context.db, plan),
      );
      storage = await this.storageOf(plan);
    }
    return {
      runTime: runTimePerMonth ? await this.runTimeOf(plan) : 0,
      storage,
    };
  }

  private storageOf(plan: PlanState): Promise<number> {
    const { db } = this.context;
    // Nobody can free the snapshots of a removed dashboard, so they do not count.
    return sumSnapshotBytes(
      db,
      selectDashboardsOf(db, plan).whereNot({ hash: '' }),
    );
  }

  private async runTimeOf(plan: PlanState): Promise<number> {
    const members = selectDashboardsOf(this.context.db, plan);
    return (await sumUsage(this.context, members)).runTime;
  }

  private async update(
    name: string,
    change: (
      plan: PlanState,
      tx: Knex.Transaction,
    ) => Promise<Partial<PlanFacts>>,
  ): Promise<void> {
    await inTransaction(this.context.db, async tx => {
      // Locks the plan's row, which may not exist yet.
      await plansTable
        .where(tx)
        .insert({ name, noticed: '{}' })
        .onConflict('name')
        .merge(['name']);
      const plan = (await getPlans(tx, this.context.settings)).find(
        each => each.name === name,
      )!;
      await plansTable.update(tx, { name }, await change(plan, tx));
    });
  }
}
