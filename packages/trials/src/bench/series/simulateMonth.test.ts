import { range } from 'lodash';
import { simulateMonth } from './simulateMonth';

/** Ninety-two days with quiet weekends and a trend. The month is the last 31 or so. */
const series = (factorOn = _ => 1) =>
  range(20_000, 20_092).map(day => ({
    day,
    count:
      (day - 19_000) * ([2, 3].includes(day % 7) ? 0.4 : 1) * factorOn(day),
  }));

describe('a simulated month', () => {
  it('raises no alert on healthy windows, totals and a small list', () => {
    expect(simulateMonth([series()], 5)).toEqual([]);
  });

  it('raises one for a day that is nearly lost, and none once that is normal', () => {
    const isLost = day => day === 20_070 || day === 20_084;
    expect(
      simulateMonth([series(day => (isLost(day) ? 0.05 : 1))], 1),
    ).toMatchObject([{ isRepeat: false }]);
  });
});
