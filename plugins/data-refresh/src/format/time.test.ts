import fc from 'fast-check';
import { NOW, at } from '../__testUtils__/fixtures';
import { t } from '../__testUtils__/translate';
import {
  DAY,
  HOUR,
  MINUTE,
  formatAge,
  formatElapsed,
  formatWait,
} from './time';

describe('formatAge', () => {
  it.each([
    [0, 'just now'],
    [-59_999, 'just now'],
    [2000, 'just now'],
    [-MINUTE, '1m ago'],
    [-7.9 * MINUTE, '7m ago'],
    [-HOUR + 1, '59m ago'],
    [-5 * HOUR, '5h ago'],
    [-4 * DAY, '4d ago'],
    [-27 * DAY, '3w ago'],
    [9 * MINUTE, 'in 9m'],
  ])('words %d ms from now as %s', (offset, words) => {
    expect(formatAge(at(offset), NOW, t)).toBe(words);
  });

  it('gives one unit, and is out by less than one of it', () => {
    const sizes = { m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };
    fc.assert(
      fc.property(fc.integer({ min: MINUTE, max: 3000 * DAY }), age => {
        const words = formatAge(at(-age), NOW, t);
        const [, amount, unit] = words.match(/^(\d+)([mhdw]) ago$/);
        expect(Number(amount)).toBe(Math.floor(age / sizes[unit]));
      }),
      { seed: 1 },
    );
  });
});

describe('formatWait', () => {
  it.each([
    [-5000, 'shortly'],
    [30_000, 'shortly'],
    [2 * HOUR, 'in 2h'],
  ])('words %d ms from now as %s', (offset, words) => {
    expect(formatWait(at(offset), NOW, t)).toBe(words);
  });
});

describe('formatElapsed', () => {
  it.each([
    [-20, '0ms'],
    [340, '340ms'],
    [4250, '4.2s'],
    [59_999, '59.9s'],
    [60_400, '1m'],
    [185_000, '3m 5s'],
    [HOUR + 2 * MINUTE + 3000, '1h 2m'],
  ])('words %d ms as %s', (millis, words) => {
    expect(formatElapsed(millis, t)).toBe(words);
  });
});
