import { parseEntityRef } from '@backstage/catalog-model';
import { ConflictError, InputError } from '@backstage/errors';
import {
  DASHBOARD_STATES,
  followsUpstream,
  oneOf,
  parseWithProblems,
  routesSchema,
  scheduleInputSchema,
  type DashboardDetail,
  type SchedulePreview,
  type SchedulePreviewBody,
  type SettingsBody,
} from 'backstage-plugin-data-refresh-common/internal';
import { isEqual } from 'lodash';
import { z } from 'zod';
import type { AlertContext } from '../../alerting/AlertContext';
import { withChanges } from '../../catalog/overrides';
import { recordActivity } from '../../platform/activity';
import { toIso } from '../../platform/time';
import { redirectQueued } from '../../refresh/runs/redirectRun';
import type { SourceContext } from '../../refresh/SourceContext';
import { forecastRuns } from '../../sweep/forecastRuns';
import {
  getDashboards,
  updateDashboards,
  type DashboardRecord,
  type Overridable,
  type Overrides,
} from '../../verdict/dashboards/DashboardRecord';
import { dryRun } from '../../verdict/status/dryRun';
import {
  reconcileOne,
  type LockedStatuses,
} from '../../verdict/status/reconcile';
import { updateFollowers } from '../../verdict/upstream/followers';
import { traceStoredTrouble } from '../../verdict/upstream/traceTrouble';
import type { Caller } from '../access/Caller';
import type { DashboardOperations } from './DashboardOperations';

const RUNS_PREVIEWED = 5;

const NOUNS: Record<keyof Overridable, string> = {
  schedule: 'the schedule',
  state: 'the state',
  alertsTo: 'who is told',
};

function parseChanges(
  { settings, channels }: AlertContext,
  dashboard: DashboardRecord,
  body: SettingsBody,
): Parameters<typeof withChanges>[1] {
  const schema = z.object({
    schedule: scheduleInputSchema(settings.timezone)
      .refine(
        schedule =>
          !followsUpstream(schedule) ||
          followsUpstream(dashboard.overridable?.schedule),
        'Running after upstream is set in the catalog, beside dependsOn.',
      )
      .nullish(),
    state: oneOf('state', DASHBOARD_STATES).nullish(),
    alerts: z
      .object({
        to: routesSchema(parseEntityRef(dashboard.entityRef).namespace)
          .superRefine((routes, context) =>
            routes
              .flatMap(
                route => channels.refusalOf(route, dashboard.location) ?? [],
              )
              .forEach(refusal => context.addIssue(refusal)),
          )
          .nullish(),
      })
      .nullish(),
  });
  const parsed = parseWithProblems(schema, body, []);
  if (parsed.problems) {
    throw new InputError(
      parsed.problems
        .map(({ path, message }) => `${path}: ${message}`)
        .join(' '),
    );
  }
  const { schedule, state, alerts } = parsed.value;
  return { schedule, state, alertsTo: alerts && alerts.to };
}

function describeChanges(before: Overrides, after: Overrides): string[] {
  return (Object.keys(NOUNS) as (keyof Overridable)[])
    .filter(key => !isEqual(before[key], after[key]))
    .map(key => {
      if (!after[key]) {
        return `Reverted ${NOUNS[key]} to the catalog's.`;
      }
      return key === 'schedule'
        ? 'Changed the schedule.'
        : `Changed ${NOUNS[key]} to ${[after[key].value].flat().join(', ')}.`;
    });
}

/** Overrides what the catalog says, for as long as it goes on saying it. */
export class SettingsOperations {
  constructor(
    private readonly context: SourceContext & AlertContext,
    private readonly dashboards: DashboardOperations,
  ) {}

  async change(
    caller: Caller,
    entityRef: string,
    body: SettingsBody,
  ): Promise<DashboardDetail> {
    const meta = {
      actionType: 'override',
      entityRef,
      settings: JSON.stringify(body),
    };
    await caller.audited('dashboard-mutate', meta, async () => {
      const { id } = (await caller.require(entityRef, 'manage')).dashboard;
      await reconcileOne(this.context, id, locked =>
        this.apply(locked, id, caller.ref, body),
      );
    });
    return this.dashboards.get(caller, entityRef, 'manage');
  }

  /** The runs that a change of schedule would lead to, were the dashboard not stopped. */
  async preview(
    caller: Caller,
    entityRef: string,
    body: SchedulePreviewBody,
  ): Promise<SchedulePreview> {
    const { context } = this;
    const { dashboard, status } = await caller.require(entityRef);
    const changed = await dryRun(
      context,
      { ...status, lapsesAt: null },
      locked =>
        this.declare(locked, dashboard, caller.ref, {
          ...body,
          state: 'active',
        }),
    );
    const now = context.clock();
    const upstreamOf = await traceStoredTrouble(
      context.db,
      [dashboard.id],
      now,
    );
    const runs = forecastRuns(changed, upstreamOf(dashboard.id), {
      now,
      missedAfter: context.settings.missedAfter,
      count: RUNS_PREVIEWED,
    });
    return { runs: runs.map(run => ({ ...run, at: toIso(run.at) })) };
  }

  /** Records what some changes mean for the status, and gives the overrides to store. */
  private async declare(
    locked: LockedStatuses<SourceContext>,
    dashboard: DashboardRecord,
    actor: string,
    body: SettingsBody,
  ): Promise<Overrides> {
    const { id, overridable } = dashboard;
    const { grace, deadline, version, kind, triggered, removedAt } =
      locked.get(id);
    if (!overridable || removedAt !== null) {
      throw new ConflictError(
        `The settings of ${dashboard.entityRef} cannot change until its definition is valid.`,
      );
    }

    const changes = parseChanges(this.context, dashboard, body);
    if (
      deadline !== 'schedule' &&
      (changes.schedule ?? 'manual') !== 'manual'
    ) {
      throw new ConflictError(
        `${dashboard.entityRef} has deadline: ${deadline}, so it takes no schedule.`,
      );
    }
    const overrides = withChanges({ ...dashboard, overridable }, changes, {
      by: actor,
      at: locked.now,
    });
    locked.record(id, {
      type: 'declared',
      state: overrides.state?.value ?? overridable.state,
      terms: {
        schedule: overrides.schedule?.value ?? overridable.schedule,
        grace,
        deadline,
        version: version!,
        kind,
        triggered,
      },
    });
    await updateFollowers(locked, [id]);
    return overrides;
  }

  private async apply(
    locked: LockedStatuses<SourceContext>,
    id: number,
    actor: string,
    body: SettingsBody,
  ): Promise<void> {
    const { tx, now } = locked;
    const dashboard = (await getDashboards(tx, [id])).get(id)!;
    const overrides = await this.declare(locked, dashboard, actor, body);
    await updateDashboards(tx, [{ id, overrides }]);
    await redirectQueued(locked, [id]);

    const texts = describeChanges(dashboard.overrides ?? {}, overrides);
    await recordActivity(
      tx,
      now,
      ...texts.map(text => ({
        kind: 'settings' as const,
        dashboardId: id,
        actor,
        text,
      })),
    );
  }
}
