import { map, range } from 'lodash';
import { DAY, dayOf } from '../../../platform/time';
import { likeDays } from './calendar';
import { CYCLES_NEEDED, Forecast, LEVEL_VALUES } from './Forecast';
import { median, quantile } from './statistics';

export interface Point {
  /** The local time, counted in milliseconds as if it were UTC. */
  at: number;
  value: number;
  /** An owner has marked it as normal. */
  accepted?: boolean;
}

export interface Band {
  min: number;
  max: number;
}

export interface Expectation {
  expected: number;
  narrow: Band;
  /** Always holds the narrow band. */
  wide: Band;
}

/** With fewer earlier values nothing is expected. */
export const VALUES_NEEDED = 4;
/** Counts below this are so small that their ratio is only chance. */
export const COUNT_GRAIN = 4;

// Widths are logarithms: 0.27 is a factor of 1.3, and 1.5 one of 4.5.
const NARROWEST = { narrow: 0.27, wide: 1.5 };
/** How many of the latest errors show how well the series can be forecast. */
const ERRORS_USED = 112;

/**
 * Amounts well above this are compared by their ratio, and those below it by
 * their difference, so that zero and negative amounts have a place too.
 */
function scaleOf(values: number[], grain: number): number {
  const recent = values.slice(-ERRORS_USED / 2);
  const typical = quantile(recent.map(Math.abs), 0.75);
  const changesSign = Math.min(...recent) < 0 && Math.max(...recent) > 0;
  return Math.max(changesSign ? typical : typical / 50, grain) || 1;
}

/** How far each band reaches, given the sizes of the forecast's own errors. */
function widthsOf(errors: number[]): { narrow: number; wide: number } {
  const usual =
    0.6 * quantile(errors, 0.8) + 0.4 * quantile(errors.slice(-7), 0.7);
  return {
    narrow: Math.max(NARROWEST.narrow, 2.8 * usual),
    wide: Math.max(NARROWEST.wide, 1.25 * quantile(errors, 0.97)),
  };
}

/** How far days like this one lay from their forecast. Until rhythms are known, that includes yesterday and last week. */
function errorsOfLikeDays(
  forecast: Forecast,
  since: number,
  at: number,
): number[] {
  const day = dayOf(at);
  const unlearned = [1, 7].filter(
    days => at - since <= (CYCLES_NEEDED * days + 1) * DAY,
  );
  return [...likeDays(day), ...unlearned.map(days => [day - days])].map(days =>
    median(days.flatMap(each => forecast.errorOn(each, at % DAY) ?? [])),
  );
}

/**
 * What a series should hold at `at`, from its earlier points, oldest first.
 * `grain` is the smallest amount that means anything.
 */
export function expectedBands(
  history: readonly Point[],
  at: number,
  grain = 0,
): Expectation | undefined {
  const { length } = history;
  if (length < VALUES_NEEDED) {
    return undefined;
  }
  const scale = scaleOf(map(history, 'value'), grain);
  const toLog = ({ value }: Point): number => Math.asinh(value / scale);
  const forecast = new Forecast(map(history, 'at'), history.map(toLog));
  const centre = forecast.valueAt(at);
  const widths = widthsOf(
    range(Math.max(1, length - ERRORS_USED), length).map(index =>
      Math.abs(forecast.errorOf(index)),
    ),
  );

  // Offsets from the centre that would be no surprise.
  const precedents = errorsOfLikeDays(forecast, history[0].at, at).filter(
    error => Math.abs(error) > 0.7 * widths.narrow,
  );
  const valueAt = (offset: number): number =>
    Math.sinh(centre + offset) * scale;
  const band = (width: number, remembered: readonly Point[]): Band => {
    const accepted = remembered.filter(point => point.accepted).map(toLog);
    const offsets = [0, ...precedents, ...accepted.map(each => each - centre)];
    return {
      min: valueAt(Math.min(-width, Math.min(...offsets) - widths.narrow)),
      max: valueAt(Math.max(width, Math.max(...offsets) + widths.narrow)),
    };
  };
  return {
    expected: valueAt(0),
    narrow: band(widths.narrow, history.slice(-LEVEL_VALUES)),
    wide: band(widths.wide, history),
  };
}

export function isOutside({ min, max }: Band, value: number): boolean {
  return value < min || value > max;
}
