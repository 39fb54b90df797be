import { NotFoundError } from '@backstage/errors';
import {
  unknownName,
  type Page,
  type Plan,
  type SuspensionBody,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Context } from '../../platform/Context';
import { toIso } from '../../platform/time';
import type { Plans } from '../../refresh/plans/Plans';
import { requireAdmin } from '../access/authorize';
import type { Caller } from '../access/Caller';

/** Reads, suspends and resumes plans. */
export class PlanOperations {
  constructor(
    private readonly context: Context,
    private readonly plans: Plans,
  ) {}

  async list(caller: Caller): Promise<Page<Plan>> {
    await requireAdmin(caller);
    return { items: await this.plans.list(), pageInfo: {} };
  }

  /** Without a body, resumes it. */
  suspend(
    caller: Caller,
    name: string,
    body: SuspensionBody | null,
  ): Promise<Plan> {
    const { clock, settings } = this.context;
    const meta = {
      actionType: body ? 'suspend' : 'resume',
      plan: name,
      ...body,
    };
    return caller.audited('plan-mutate', meta, async () => {
      await requireAdmin(caller);
      const names = Object.keys(settings.plans);
      if (!names.includes(name)) {
        throw new NotFoundError(unknownName('plan', name, names));
      }
      await this.plans.setSuspension(
        name,
        body && { ...body, by: caller.ref, at: toIso(clock()) },
      );
      await caller.record({
        kind: 'plan',
        plan: name,
        text: `${body ? 'Suspended' : 'Resumed'} plan "${name}".`,
      });
      return (await this.plans.list())[names.indexOf(name)];
    });
  }
}
