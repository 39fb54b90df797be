import { clamp, groupBy, noop } from 'lodash';
import { HOUR } from '../../platform/time';
import type { CheckRecord } from './CheckRecord';
import { Examination, type Examiner, type EarlierAnswers } from './Examination';
import { freshnessAggregates } from './kinds/freshness';
import { grainAggregates } from './kinds/grain';
import { unknownAggregates } from './kinds/unknown';
import { Unjudgeable, type Aggregates, type Subject } from './Subject';

/** The share of the time left that a scan may take, so that a slow one leaves its checks time to run alone. */
const SHARE_OF_TIME = 0.1;

/** How to tell which aggregates a check will ask for, if it is of a kind that does. */
function plannerOf({
  definition: { rule },
}: CheckRecord): ((subject: Subject) => Promise<Aggregates>) | undefined {
  switch (rule.kind) {
    case 'freshness':
      return async subject => freshnessAggregates(rule, subject);
    case 'unknown':
      return subject => unknownAggregates(rule, subject);
    case 'grain':
      return subject => grainAggregates(rule, subject);
    default:
      return undefined;
  }
}

function zoneOf({ definition: { rule } }: CheckRecord): string | undefined {
  return rule.kind === 'freshness' ? rule.timezone : undefined;
}

/** Puts together the checks that aggregate the same rows in the same zone. Any other is a group by itself. */
export function groupByScan(checks: CheckRecord[]): CheckRecord[][] {
  return Object.values(
    groupBy(checks, check => {
      const {
        source = check.ownSource,
        dataset,
        table,
        where,
      } = check.definition;
      return JSON.stringify(
        plannerOf(check)
          ? [source, dataset, table, where, zoneOf(check)]
          : [check.name],
      );
    }),
  );
}

function ignoreUnjudgeable(error: Error): void {
  if (!(error instanceof Unjudgeable)) {
    throw error;
  }
}

/**
 * Works out a group's aggregates in one query, and adds them to `known`. If that fails it
 * adds none, and each check then runs a query of its own and has only its own error.
 */
export async function scanTogether(
  examiner: Examiner,
  group: CheckRecord[],
  known: EarlierAnswers,
): Promise<void> {
  const { context, tools, timeLimit } = examiner;
  const now = context.clock();
  const allowed = clamp(
    Math.ceil((timeLimit.deadline - now) * SHARE_OF_TIME),
    0,
    HOUR,
  );
  const limited: Examiner = {
    ...examiner,
    timeLimit: {
      ...timeLimit,
      deadline: now + allowed,
      timedOut: AbortSignal.any([
        timeLimit.timedOut,
        AbortSignal.timeout(allowed),
      ]),
    },
    onUnreachable: noop,
  };
  // A source that times out under the scan's shorter limit may still answer the checks.
  const own = { ...known, unreachable: new Map(known.unreachable) };

  await tools.scratch.use(async directory => {
    const examine = (check: CheckRecord): Examination =>
      new Examination(limited, check, directory, own);
    const plans: string[][] = [];
    for (const check of group) {
      const plan = await plannerOf(check)!(examine(check)).catch(
        ignoreUnjudgeable,
      );
      plans.push(Object.values(plan ?? {}));
    }
    if (plans.filter(plan => plan.length > 0).length > 1) {
      const first = examine(group[0]);
      await first
        .scan(plans.flat(), { timezone: zoneOf(group[0]) })
        .then(() => {
          known.scannedAt = first.now;
        }, ignoreUnjudgeable);
    }
  });
}
