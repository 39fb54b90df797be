import fc from 'fast-check';
import { cut, fitKey } from './text';

describe('cut', () => {
  it('keeps what fits, and never splits a character or an escape', () => {
    const escape = (character: string) => character.replace('&', '&amp;');
    fc.assert(
      fc.property(
        fc.string({ unit: fc.constantFrom(...'a&😀') }),
        fc.integer({ min: 1, max: 30 }),
        (text, limit) => {
          const whole = text.replaceAll('&', '&amp;');
          const result = cut(text, limit, escape);

          expect(result.length).toBeLessThanOrEqual(limit);
          expect(result).toMatch(/^(a|&amp;|😀)*…?$/u);
          expect(whole.startsWith(result.replace('…', ''))).toBe(true);
          expect(result.endsWith('…')).toBe(whole.length > limit);
        },
      ),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('fitKey', () => {
  it('keeps long keys apart', () => {
    const long = 'k'.repeat(300);
    expect(fitKey(`${long}1`, 255)).not.toBe(fitKey(`${long}2`, 255));
  });
});
