import {
  withMaintenance,
  type Abilities,
  type CheckTally,
  type Dashboard,
  type DashboardSettings,
  type Lapse,
  type Run,
} from 'backstage-plugin-data-refresh-common/internal';
import { pick } from 'lodash';
import type { AlertContext } from '../../alerting/AlertContext';
import { formatTime, toIso } from '../../platform/time';
import type { Assessed } from '../../verdict/board/BoardView';
import { ownTierOf } from '../../verdict/board/tiers';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';
import {
  awaitsRetry,
  isInMaintenance,
  isMuted,
} from '../../verdict/status/deadlines';
import { whyFailing } from '../../verdict/status/sentences';
import { reasonFor } from './reason';
import type { Standing } from './standings';

export function toSettings(
  { channels, settings }: AlertContext,
  { overridable, overrides, location }: DashboardRecord,
): DashboardSettings | null {
  const setting = <T>(
    catalog: T,
    override?: { value: T; by: string; at: number },
  ): {
    value: T;
    catalog: T;
    override: DashboardSettings['state']['override'];
  } => ({
    value: override?.value ?? catalog,
    catalog,
    override: override ? { by: override.by, at: toIso(override.at) } : null,
  });
  return (
    overridable && {
      schedule: setting(overridable.schedule, overrides?.schedule),
      state: setting(overridable.state, overrides?.state),
      alertsTo: setting(overridable.alertsTo, overrides?.alertsTo),
      timezone: settings.timezone,
      ...channels.openTo(location),
    }
  );
}

interface DashboardCircumstances extends Standing {
  /** The runs that the status points to. */
  runs: ReadonlyMap<number | null, Run>;
  checks: CheckTally;
  lapse: Lapse | null;
  can: Abilities;
  now: number;
  timezone: string;
}

export function toDashboard(
  { dashboard, status, verdict, needsAttention, lastSuccessAt }: Assessed,
  {
    runs,
    checks,
    can,
    lapse,
    now,
    timezone,
    tier,
    upstream,
    affects,
    affected,
    catalogWarnings,
    doubt,
    causeInMaintenance,
  }: DashboardCircumstances,
): Dashboard {
  const ofRun = runs.get(status.failedRunId)?.failure;
  const failure = ofRun
    ? { ...ofRun, reason: whyFailing(status, ofRun) }
    : null;
  const served = runs.get(status.servedRunId);
  const maintenance = isInMaintenance(status, now) ? status.maintenance : null;

  const facts = {
    ...pick(
      dashboard,
      'entityRef',
      'name',
      'title',
      'type',
      'project',
      'tags',
      'owner',
      'source',
      'links',
      'runbook',
      'problems',
    ),
    tier,
    ownTier: ownTierOf(dashboard),
    kind: status.kind,
    verdict,
    needsAttention,

    schedule: status.invalid ? null : status.schedule,
    deadline: status.deadline,
    state: status.state,
    overridden: Object.keys(dashboard.overrides ?? {}).length > 0,
    version: status.version,
    nextRunAt: toIso(lapse ? null : status.nextRunAt),
    nextRunIsRetry: awaitsRetry(status) && !lapse,
    staleAt: toIso(status.staleAt),
    lastSuccessAt: toIso(lastSuccessAt),
    consecutiveFailures: status.failures,
    failure,
    checks,
    upstream,
    affects,
    affected,
    catalogWarnings,
    openIncidents: status.openIncidents,
    mute: isMuted(status, now) ? status.mute : null,
    maintenance: maintenance && {
      from: toIso(maintenance.from),
      until: toIso(maintenance.until),
      reason: maintenance.reason,
    },
    lapse,
    lastRun: runs.get(status.lastRunId) ?? null,
    activeRun: runs.get(status.activeRunId) ?? null,
    served: served?.hasSnapshot
      ? {
          runId: served.id,
          version: served.version,
          rows: served.rows ?? 0,
          datasets: served.streams.map(stream => stream.name),
          runner: served.runner,
          outdated: served.version !== status.version,
        }
      : null,
    can,
  };
  let reason = reasonFor(facts, status, doubt);
  if (maintenance) {
    const until = formatTime(maintenance.until, { timezone });
    reason = withMaintenance(reason, until, maintenance.reason);
  } else if (
    causeInMaintenance &&
    ['stale', 'upstream_problem'].includes(verdict)
  ) {
    const { until, reason: why } = causeInMaintenance.status.maintenance!;
    reason += ` The upstream "${causeInMaintenance.dashboard.title}" is under maintenance until ${formatTime(until, { timezone })}: ${why}`;
  }
  return { ...facts, reason };
}
