import { rangeOf } from './series';

describe('rangeOf', () => {
  it.each([
    [[10, 10, 10, 10, 20], 0, 22],
    [[10, 10, 10, 10, 1000], 0, 30],
    [[10, 10, 10, 10, -1000], -30, 11],
    [[0, 0, 0, 0, 100], 0, 110],
    [[0], 0, 1],
  ])('gives %j an axis from %d to %d', (values, bottom, top) => {
    const points = values.map(value => ({ value, narrow: null }));
    expect(rangeOf({ points }).map(Math.round)).toEqual([bottom, top]);
  });
});
