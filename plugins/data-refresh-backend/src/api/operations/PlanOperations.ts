import { NotFoundError } from '@backstage/errors';
import {
  unknownName,
  type Page,
  type Plan,
  type SuspensionBody,
} from 'backstage-plugin-data-refresh-common';
import type { Caller } from '../access/Caller';
import { recordActivity } from '../../platform/activity';
import type { Context } from '../../platform/Context';
import type { Plans } from '../../refresh/plans/Plans';
import { toIso } from '../../platform/time';
import { requireAdmin } from './authorize';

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
    const { db, clock, settings } = this.context;
    const meta = {
      actionType: body ? 'suspend' : 'resume',
      plan: name,
      ...body,
    };
    return caller.audited(
      { eventId: 'plan-mutate', severityLevel: 'medium', meta },
      async () => {
        await requireAdmin(caller);
        const names = Object.keys(settings.plans);
        if (!names.includes(name)) {
          throw new NotFoundError(unknownName('plan', name, names));
        }
        await this.plans.setSuspension(
          name,
          body && { ...body, by: caller.ref, at: toIso(clock()) },
        );
        await recordActivity(db, clock(), {
          kind: 'plan',
          plan: name,
          actor: caller.ref,
          text: `${body ? 'Suspended' : 'Resumed'} plan "${name}".`,
        });
        return (await this.plans.list())[names.indexOf(name)];
      },
    );
  }
}
