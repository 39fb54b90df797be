import { formatDuration } from 'backstage-plugin-data-refresh-common/internal';
import bytes from 'bytes';
import { pickBy } from 'lodash';
import { lapseOf, type PlanState } from './planState';

const WARNING_SHARE = 0.8;

export interface PlanUsage {
  runTime: number;
  storage: number;
}

export interface Notice {
  key: string;
  title: string;
  text: string;
}

export function exhaustedBy(
  { limits }: PlanState,
  usage: PlanUsage,
): PlanState['exhausted'] {
  if (usage.runTime >= (limits.runTimePerMonth ?? Infinity)) {
    return 'run_time';
  }
  return usage.storage >= (limits.storage ?? Infinity) ? 'storage' : null;
}

/** All that there is to say about a plan now, whether or not it has been said. */
function standingNotices(
  plan: PlanState,
  usage: PlanUsage,
  now: number,
): Notice[] {
  const { runTimePerMonth = Infinity, storage = Infinity } = plan.limits;
  const limits = [
    {
      key: 'run_time',
      what: "this month's run time",
      used: usage.runTime,
      limit: runTimePerMonth,
      format: formatDuration,
    },
    {
      key: 'storage',
      what: 'its storage',
      used: usage.storage,
      limit: storage,
      format: bytes.format,
    },
  ];
  const warnings = limits
    .filter(({ used, limit }) => used >= limit * WARNING_SHARE && used < limit)
    .map(({ key, what, used, limit, format }) => ({
      key: `${key}:${limit}:warning`,
      title: `Plan "${plan.name}" has used 80% of ${what}`,
      text: `It has used ${format(used)} of ${format(limit)}. At the limit, its dashboards stop refreshing.`,
    }));

  const lapse = lapseOf(plan, now);
  const occasion = {
    suspended: plan.suspension?.at,
    expired: plan.until,
    run_time: runTimePerMonth,
    storage,
  };
  return lapse
    ? [
        {
          key: `${lapse.cause}:${occasion[lapse.cause]}`,
          title: `Plan "${plan.name}" has lapsed, and its dashboards no longer refresh`,
          text: lapse.reason,
        },
      ]
    : warnings;
}

/** The notices that are news. One that has ceased to hold can be sent again in a later month. */
export function newNotices(
  plan: PlanState,
  usage: PlanUsage,
  month: string,
  now: number,
): { notices: Notice[]; noticed: PlanState['noticed'] } {
  const standing = standingNotices(plan, usage, now);
  const noticed = pickBy(
    plan.noticed,
    (sentIn, key) =>
      sentIn === month ||
      (!key.startsWith('run_time') &&
        standing.some(notice => notice.key === key)),
  );
  const notices = standing.filter(({ key }) => !(key in noticed));
  return {
    notices,
    noticed: {
      ...noticed,
      ...Object.fromEntries(notices.map(({ key }) => [key, month])),
    },
  };
}
