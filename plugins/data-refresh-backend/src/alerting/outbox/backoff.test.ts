import { DAY, HOUR, MINUTE, SECOND } from '../../platform/time';
import { nextAttempt } from './backoff';

describe('a message that failed', () => {
  it.each([
    [1, undefined, 5 * SECOND],
    [8, undefined, 640 * SECOND],
    [9, undefined, 15 * MINUTE],
    [2000, undefined, 15 * MINUTE],
    [1, 6 * HOUR - 1, 6 * HOUR - 1],
    [1, 6 * HOUR + 1, 6 * HOUR],
  ])(
    '%d times, asked to wait %s ms, waits %d ms',
    (attempts, retryAfterMs, wait) => {
      expect(nextAttempt({ attempts, createdAt: 0 }, { retryAfterMs }, 0)).toBe(
        wait,
      );
    },
  );

  it.each([
    [10, DAY - 1, false],
    [10, DAY, true],
    [9, DAY, false],
  ])('%d times in %d ms is given up: %s', (attempts, now, givenUp) => {
    expect(nextAttempt({ attempts, createdAt: 0 }, {}, now) === null).toBe(
      givenUp,
    );
  });
});
