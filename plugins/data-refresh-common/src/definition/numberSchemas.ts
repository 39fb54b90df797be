import { z } from 'zod';
import { refuse } from './typed';

const NUMBER = /^[+-]?\d+(_\d{3})*(\.\d+)?$/;

function readNumber(given: string | number): number {
  return typeof given === 'number' || NUMBER.test(given.trim())
    ? Number(String(given).replaceAll('_', ''))
    : NaN;
}

/** A number, also in quotes or as `1_000_000`. */
export const numberSchema: z.ZodType<number> = z
  .union([z.string(), z.number()])
  .transform((given, context) => {
    const number = readNumber(given);
    return Number.isNaN(number)
      ? refuse(context, 'Expected a number, such as 1500 or 0.5.')
      : number;
  });

/**
 * `2%` or `0.02`, given as a fraction. A plain number from `bareBelow` up is
 * refused, since its author most likely meant per cent.
 */
export function shareSchema(bareBelow: number): z.ZodType<number> {
  return z.union([z.string(), z.number()]).transform((given, context) => {
    const percent = typeof given === 'string' && /^(.*)%\s*$/.exec(given)?.[1];
    const number = readNumber(percent || given);
    if (!(number >= 0)) {
      return refuse(context, 'Expected a share, such as 2% or 0.02.');
    }
    if (!percent && number >= bareBelow) {
      return refuse(context, `Write ${number}% or ${number * 100}%.`);
    }
    return percent ? number / 100 : number;
  });
}
