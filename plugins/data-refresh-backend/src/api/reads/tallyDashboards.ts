import {
  DASHBOARD_STATES,
  ITEM_TYPES,
  VERDICTS,
  type DashboardState,
  type ItemType,
  type Summary,
  type Verdict,
} from 'backstage-plugin-data-refresh-common/internal';
import { sum } from 'lodash';
import { finite } from '../../platform/time';
import type { Assessed } from '../../verdict/board/BoardView';
import { stoppingPlanOf } from './filterDashboards';

interface Tally {
  counts: Record<Verdict, number>;
  states: Record<DashboardState, number>;
  types: Summary['types'];
  /** The dashboards that need attention, and how many of them have each verdict. */
  attention: { all: Assessed[]; counts: Record<Verdict, number> };
  inProgress: number;
  /** How many dashboards each lapsed plan has stopped. */
  stopped: Map<string, number>;
  nextRunAt: number | null;
  /** The first deadline still to come. */
  changesAt: number | null;
}

function add<K>(counts: Map<K, number>, key: K): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

function withZeros<K extends string>(
  keys: readonly K[],
  counts: Map<K, number>,
): Record<K, number> {
  return Object.fromEntries(
    keys.map(key => [key, counts.get(key) ?? 0]),
  ) as Record<K, number>;
}

function count(assessed: readonly Assessed[]): Tally {
  const ofType = new Map(
    ITEM_TYPES.map(type => [type, new Map<Verdict, number>()]),
  );
  const needyTypes = new Map<ItemType, number>();
  const states = new Map<DashboardState, number>();
  const needy: Assessed[] = [];
  const needyVerdicts = new Map<Verdict, number>();
  const stopped = new Map<string, number>();
  let inProgress = 0;
  let nextRunAt = Infinity;
  let changesAt = Infinity;

  for (const each of assessed) {
    add(ofType.get(each.type)!, each.verdict);
    add(states, each.state);
    if (each.needsAttention) {
      needy.push(each);
      add(needyTypes, each.type);
      add(needyVerdicts, each.verdict);
    }
    const plan = stoppingPlanOf(each);
    if (plan !== null) {
      add(stopped, plan);
    } else {
      nextRunAt = Math.min(nextRunAt, each.nextRunAt ?? Infinity);
    }
    inProgress += Number(each.inProgress);
    changesAt = Math.min(changesAt, each.changesAt);
  }
  const verdicts = new Map(
    VERDICTS.map(verdict => [
      verdict,
      sum([...ofType.values()].map(counts => counts.get(verdict))),
    ]),
  );
  return {
    counts: withZeros(VERDICTS, verdicts),
    states: withZeros(DASHBOARD_STATES, states),
    types: Object.fromEntries(
      [...ofType].map(([type, counts]) => [
        type,
        {
          total: sum([...counts.values()]),
          attention: needyTypes.get(type) ?? 0,
          counts: withZeros(VERDICTS, counts),
        },
      ]),
    ) as Tally['types'],
    attention: { all: needy, counts: withZeros(VERDICTS, needyVerdicts) },
    inProgress,
    stopped,
    nextRunAt: finite(nextRunAt),
    changesAt: finite(changesAt),
  };
}

const tallies = new WeakMap<readonly Assessed[], Tally>();

/**
 * Counts dashboards as they stand, once for each list. Every count that the plugin
 * shows comes from here, and `filterDashboards` can list what each one counted.
 */
export function tallyDashboards(assessed: readonly Assessed[]): Tally {
  const tally = tallies.get(assessed) ?? count(assessed);
  tallies.set(assessed, tally);
  return tally;
}
