import {
  durationToMillis,
  formatDuration,
  quote,
  type Column,
} from 'backstage-plugin-data-refresh-common/internal';
import { DateTime } from 'luxon';
import { MINUTE, SECOND } from '../../../platform/time';
import {
  evidenceOf,
  isTemporal,
  Unjudgeable,
  type Aggregates,
  type Judge,
  type RuleOf,
  type Subject,
} from '../Subject';

/** How far two machines' clocks may differ. */
const CLOCK_SKEW = 5 * MINUTE;

export function requireTemporal(name: string, column: Column): void {
  if (!isTemporal(column)) {
    throw new Unjudgeable(
      `Column ${quote(name)} is of type ${column.type}, and must be a date or a timestamp.`,
    );
  }
}

/** A date counts from its first moment. NaN for an infinity or a date BC. */
export function instantOf(value: unknown, zone: string): number {
  return DateTime.fromISO(String(value), { zone }).toMillis();
}

export function freshnessAggregates(
  { column }: RuleOf<'freshness'>,
  { dialect }: Subject,
): Aggregates {
  return { newest: `max(${dialect.identifier(column)})` };
}

export const freshness: Judge<'freshness'> = async (rule, subject) => {
  const { column, within, timezone = subject.timezone } = rule;
  const found = await subject.aggregate(freshnessAggregates(rule, subject), {
    timezone,
  });
  const { type, value: newest } = found.newest;
  const types = { newest: type, age: 'text' };
  if (newest === null) {
    return {
      state: 'failed',
      message: `No row has a value in ${quote(column)}.`,
      evidence: evidenceOf(types, { newest, age: null }),
    };
  }

  requireTemporal(column, { name: column, type });
  const age = subject.now - instantOf(newest, timezone);
  const detail = `The newest value is ${newest}`;
  if (Number.isNaN(age)) {
    throw new Unjudgeable(
      `The newest ${quote(column)} is not a real point in time.`,
      {
        detail,
      },
    );
  }
  if (age < -CLOCK_SKEW) {
    throw new Unjudgeable(
      `The newest ${quote(column)} is in the future, read in ${timezone}. If the column holds the time of another zone, set freshness.timezone.`,
      { detail },
    );
  }
  if (age <= durationToMillis(within)) {
    return {
      state: 'passed',
      message: `The newest ${quote(column)} is within ${within}.`,
    };
  }
  return {
    state: 'failed',
    message: `The newest ${quote(column)} is older than ${within}.`,
    evidence: evidenceOf(types, {
      newest,
      age: formatDuration(age - (age % SECOND)),
    }),
  };
};
