import {
  durationToMillis,
  unknownName,
} from 'backstage-plugin-data-refresh-common/internal';
import { InvalidArgumentError } from 'commander';

export const DASHBOARD = 'a name, or an entity ref';

export function positive(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) {
    throw new InvalidArgumentError('Expected a whole number, 1 or more.');
  }
  return Number(text);
}

export function duration(text: string): number {
  const millis = durationToMillis(text);
  if (!(millis > 0)) {
    throw new InvalidArgumentError('Expected a length of time, such as 30m.');
  }
  return millis;
}

/** Values separated by commas, in an option that may be repeated. */
export function list(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map(word => word.trim())];
}

export function listOf(
  noun: string,
  known: readonly string[],
): (text: string, earlier?: string[]) => string[] {
  return (text, earlier) => {
    const words = list(text, earlier);
    const unknown = words.find(word => !known.includes(word));
    if (unknown !== undefined) {
      throw new InvalidArgumentError(unknownName(noun, unknown, known));
    }
    return words;
  };
}

const ISO = /^(\d{4}-\d\d-\d\d)(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/;

function parseIso(text: string): number {
  const [, day] = ISO.exec(text) ?? [];
  // Date takes 30 February for a day in March.
  return day && new Date(day).toJSON()?.startsWith(day)
    ? Date.parse(text)
    : NaN;
}

/** Reads a time, or a length of time before or after now. */
export function moment(
  direction: 'before' | 'after',
): (text: string) => string {
  return text => {
    const offset = durationToMillis(text) * (direction === 'before' ? -1 : 1);
    const iso = new Date(
      Number.isNaN(offset) ? parseIso(text) : Date.now() + offset,
    ).toJSON();
    if (!iso) {
      throw new InvalidArgumentError(
        'Expected a length such as 2h, a date such as 2027-01-04, or a time with its zone such as 2027-01-04T08:00Z.',
      );
    }
    return iso;
  };
}
