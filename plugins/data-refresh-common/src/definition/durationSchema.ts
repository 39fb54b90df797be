import { z } from 'zod';
import { durationToMillis, formatDuration } from '../schedule/duration';
import { refuse } from './typed';

const HINT =
  'Expected a length of time in seconds, minutes, hours, days or weeks, such as 15m, 1h30m or 2 days.';

const LONGEST = '3660d';

/** A length of time of at least `shortest`, given in its canonical spelling. */
export function durationSchema(shortest: string): z.ZodType<string> {
  return z
    .union([z.record(z.string(), z.number()), z.string({ error: HINT })])
    .transform((input, context) => {
      const millis = durationToMillis(input);
      if (Number.isNaN(millis)) {
        return refuse(context, HINT);
      }
      if (millis < durationToMillis(shortest)) {
        return refuse(context, `Must be at least ${shortest}.`);
      }
      if (millis > durationToMillis(LONGEST)) {
        return refuse(context, 'Must be at most ten years.');
      }
      return formatDuration(millis);
    });
}
