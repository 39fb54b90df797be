import { clamp, minBy, sortedIndex } from 'lodash';
import { DAY, dayOf, HOUR } from '../../../platform/time';
import { median } from './statistics';

/** A rhythm counts once it has come round this often. */
export const CYCLES_NEEDED = 3;
/** The level is the median of this many values, moved towards the last one. */
export const LEVEL_VALUES = 7;
const LAST_VALUE_WEIGHT = 0.6;
/** The furthest that the last value counts as being from that median. */
const LONGEST_PULL = 1;

interface Rhythm {
  step: number;
  steps: number;
  /** How many of its latest cycles are learned from. */
  cycles: number;
}

const HOURS_OF_THE_DAY: Rhythm = { step: HOUR, steps: 24, cycles: 14 };
const DAYS_OF_THE_WEEK: Rhythm = { step: DAY, steps: 7, cycles: 12 };

/** Learns how far each hour or weekday usually lies from the rest of its day or week. */
function learn(
  { step, steps, cycles }: Rhythm,
  times: number[],
  values: number[],
): (time: number) => number {
  const length = step * steps;
  const last = times.at(-1)!;
  const stepOf = (time: number): number => Math.floor(time / step) % steps;
  const whole = Math.min(cycles, Math.floor((last - times[0] + step) / length));
  const offsets: number[][] = Array.from({ length: steps }, () => []);
  for (let ago = 0; ago < whole; ago++) {
    const from = sortedIndex(times, last - (ago + 1) * length + 1);
    const cycle = values.slice(
      from,
      sortedIndex(times, last - ago * length + 1),
    );
    const middle = median(cycle);
    cycle.forEach((value, at) =>
      offsets[stepOf(times[from + at])].push(value - middle),
    );
  }
  const effects = offsets.map(each =>
    whole >= CYCLES_NEEDED && each.length >= CYCLES_NEEDED ? median(each) : 0,
  );
  return time => effects[stepOf(time)];
}

/** Forecasts a series from its level, and from its rhythms over the day and the week. */
export class Forecast {
  private readonly rhythmAt: (time: number) => number;
  /** The values with their rhythms taken out. */
  private readonly levels: number[];

  constructor(
    private readonly times: number[],
    values: number[],
  ) {
    const daily = learn(HOURS_OF_THE_DAY, times, values);
    const days = values.map((value, at) => value - daily(times[at]));
    const weekly = learn(DAYS_OF_THE_WEEK, times, days);
    this.levels = days.map((value, at) => value - weekly(times[at]));
    this.rhythmAt = time => daily(time) + weekly(time);
  }

  valueAt(time: number): number {
    return this.levelBefore(this.levels.length) + this.rhythmAt(time);
  }

  /** How far one of the values lay from what those before it suggested. */
  errorOf(index: number): number {
    return this.levels[index] - this.levelBefore(index);
  }

  /** The error on a day, as near to a time of day as there is a value. */
  errorOn(day: number, timeOfDay: number): number | undefined {
    const { times } = this;
    const time = day * DAY + timeOfDay;
    const next = sortedIndex(times, time);
    const index = minBy(
      [next - 1, next].filter(at => at > 0 && dayOf(times[at]) === day),
      at => Math.abs(times[at] - time),
    );
    return index && this.errorOf(index);
  }

  private levelBefore(index: number): number {
    const recent = this.levels.slice(Math.max(0, index - LEVEL_VALUES), index);
    const settled = median(recent);
    const pull = clamp(recent.at(-1)! - settled, -LONGEST_PULL, LONGEST_PULL);
    return settled + LAST_VALUE_WEIGHT * pull;
  }
}
