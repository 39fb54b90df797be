import { range } from 'lodash';
import { stretchOf } from './stretchOf';

const windowOf = (from, until, reason = 'Work') => ({
  turnAfter: time => (until > time ? { from, until, reason } : undefined),
});

describe('stretchOf', () => {
  it('covers exactly the first unbroken run of moments that some window covers', () => {
    const spans = range(5).flatMap(from =>
      range(from + 1, 6).map(until => [from, until]),
    );
    const triples = spans.flatMap(a =>
      spans.flatMap(b => spans.map(c => [a, b, c])),
    );
    const wrong = triples.flatMap(given =>
      range(6).filter(now => {
        const isCovered = time =>
          given.some(([from, until]) => from <= time && time < until);
        const first = range(now, 6).find(isCovered);
        const found = stretchOf(
          given.map(([from, until]) => windowOf(from, until)),
          now,
        );
        return first === undefined
          ? found !== null
          : Math.max(found.from, now) !== first ||
              found.until !== range(first, 7).find(time => !isCovered(time));
      }),
    );
    expect(wrong).toEqual([]);
  });

  it('gives the reason of each window that lengthens it, once', () => {
    const windows = [
      windowOf(2, 3, 'Reindex'),
      windowOf(0, 2, 'Upgrade'),
      windowOf(3, 4, 'Upgrade'),
      windowOf(5, 6, 'Later'),
    ];
    expect(stretchOf(windows, 1).reason).toBe('Upgrade; Reindex');
  });

  it('comes to an end although turns adjoin for ever', () => {
    const turnAfter = time => ({ from: time, until: time + 1, reason: 'All' });
    expect(stretchOf([{ turnAfter }], 0).until).toBe(101);
  });
});
