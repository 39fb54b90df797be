import type {
  Reliability,
  ReliabilityItem,
  Tier,
} from 'backstage-plugin-data-refresh-common/internal';
import { isEqual, mapValues, orderBy } from 'lodash';
import type { Context } from '../../platform/Context';
import { monthOf, toIso, type Period } from '../../platform/time';
import type { Assessed, BoardView, Scope } from '../../verdict/board/BoardView';
import { tiersIn } from '../../verdict/board/tiers';
import type { TimeSpent } from '../../verdict/history/intervals';
import { recordHistory } from '../../verdict/history/recordHistory';
import { lengthOf, monthAround, periodBefore, within } from './periods';
import { Tally, tallyPeriod, trustedShare } from './Tally';

const CAUSES_SHOWN = 10;

/** What a report is about. */
export interface Subject {
  view: BoardView;
  dashboards: readonly Assessed[];
  /** What its reader may see. Nothing else is named as a cause, or passes on a tier. */
  visible: Scope;
  period: Period;
  /** How many dashboards to list. The totals count all. */
  limit?: number;
}

/** Adds up the dashboards of a team or a tier. */
class Group {
  private readonly present = new Tally();
  private readonly previous = new Tally();
  private dashboards = 0;

  add(present: Tally, previous: Tally): void {
    this.present.add(present);
    this.previous.add(previous);
    this.dashboards++;
  }

  toFigures(): Reliability['total'] {
    return {
      dashboards: this.dashboards,
      ...this.present.toOutcome(),
      time: this.present.time,
      previous: this.previous.toOutcome(),
    };
  }
}

function groupIn<Key>(groups: Map<Key, Group>, key: Key): Group {
  return groups.get(key) ?? groups.set(key, new Group()).get(key)!;
}

/** What has no counted time comes last. */
function leastTrustedFirst(
  a: { trusted: number | null },
  b: { trusted: number | null },
): number {
  return (a.trusted ?? 2) - (b.trusted ?? 2);
}

/** The allowance is a share of the month's counted time so far, plus all of its time still to come. */
function objectiveOf(
  target: number,
  { time }: Tally,
  timeToCome: number,
): ReliabilityItem['objective'] {
  const counted = time.upToDate + time.trouble + timeToCome;
  const allowance = Math.round((1 - target) * counted);
  return { target, allowance, left: allowance - time.trouble };
}

function costliestCauses(
  { view, visible }: Subject,
  troubles: TimeSpent[],
): Reliability['causes'] {
  const costs = new Map<
    Assessed | undefined,
    { time: number; ids: number[] }
  >();
  for (const { dashboardId, causeId, time } of troubles) {
    const found = view.get(causeId ?? dashboardId);
    const isVisible =
      found && (visible === 'all' || visible.has(found.dashboard.entityRef));
    const cause = isVisible ? found : undefined;
    const cost = costs.get(cause) ?? { time: 0, ids: [] };
    cost.time += time;
    cost.ids.push(dashboardId);
    costs.set(cause, cost);
  }
  return [...costs]
    .sort(([, a], [, b]) => b.time - a.time)
    .slice(0, CAUSES_SHOWN)
    .map(([cause, { time, ids }]) => ({
      entityRef: cause?.dashboard.entityRef ?? null,
      title: cause?.dashboard.title ?? null,
      time,
      dashboards: new Set(ids).size,
    }));
}

export async function buildReport(
  context: Context,
  subject: Subject,
): Promise<Reliability> {
  const { db, settings } = context;
  const { view, dashboards, visible, period, limit } = subject;
  const { now } = view;
  const past = within(period, { from: -Infinity, to: now });
  const before = periodBefore(period, settings.timezone);
  const month = monthAround(Math.min(period.to - 1, now), settings.timezone);
  const timeToCome = lengthOf(within(month, { from: now, to: Infinity }));

  await recordHistory(context);
  const ids = dashboards.map(({ dashboard }) => dashboard.id);
  const withObjective = dashboards
    .filter(({ dashboard }) => dashboard.objective !== null)
    .map(({ dashboard }) => dashboard.id);
  const [present, previous, ofMonth] = await Promise.all([
    tallyPeriod(db, view, ids, period, now),
    tallyPeriod(db, view, ids, before, now),
    withObjective.length === 0 || isEqual(month, period)
      ? undefined
      : tallyPeriod(db, view, withObjective, month, now),
  ]);

  const tierOf = tiersIn(view, visible);
  const total = new Group();
  const teams = new Map<string | null, Group>();
  const tiers = new Map<Tier, Group>();
  const lines = dashboards.map(assessed => {
    const { dashboard } = assessed;
    const tier = tierOf(assessed);
    const own = present.each.get(dashboard.id)!;
    const earlier = previous.each.get(dashboard.id)!;
    total.add(own, earlier);
    groupIn(teams, dashboard.owner).add(own, earlier);
    groupIn(tiers, tier).add(own, earlier);
    return { dashboard, tier, own, earlier, trusted: trustedShare(own.time) };
  });
  const listed = lines.sort(leastTrustedFirst).slice(0, limit);
  const items = listed.map(({ dashboard, tier, own, earlier }) => {
    const { id, entityRef, title, type, owner, objective } = dashboard;
    return {
      entityRef,
      title,
      type,
      owner,
      tier,
      ...own.toOutcome(),
      time: own.time,
      previous: earlier.toOutcome(),
      objective:
        objective === null
          ? null
          : objectiveOf(objective, ofMonth?.each.get(id) ?? own, timeToCome),
    };
  });

  return {
    from: toIso(past.from),
    to: toIso(past.to),
    previous: mapValues(before, time => toIso(Math.min(time, now))),
    timezone: settings.timezone,
    month: monthOf(month.from, settings.timezone),
    total: total.toFigures(),
    teams: [...teams]
      .map(([owner, group]) => ({ owner, ...group.toFigures() }))
      .sort(leastTrustedFirst),
    tiers: orderBy(
      [...tiers].map(([tier, group]) => ({ tier, ...group.toFigures() })),
      'tier',
    ),
    causes: costliestCauses(subject, present.troubles),
    items,
  };
}
