import { createDefinitionParser } from './parseDefinition';

const parse = createDefinitionParser({ namespace: 'finance', timezone: 'UTC' });
const range = length => [...Array(length).keys()];
const main = { name: 'main', sql: 'select 1' };
const named = (count, keys) =>
  range(count).map(n => ({ ...keys, name: `n${n}` }));
const withKeys = keys =>
  parse({ source: 'warehouse', datasets: main, ...keys });
const UNPADDED = JSON.stringify({
  source: 'warehouse',
  datasets: main,
  window: '',
}).length;

describe('a definition', () => {
  it.each([
    ['datasets', 50, 51, 'up to 50', n => ({ datasets: named(n, main) })],
    [
      'checks',
      100,
      101,
      'up to 100',
      n => ({ checks: named(n, { sql: 'select 1' }) }),
    ],
    [
      'size',
      256 * 1024,
      256 * 1024 + 1,
      '256 KB',
      n => ({ window: 'x'.repeat(n - UNPADDED) }),
    ],
    [
      "dataset's name",
      63,
      64,
      '63 at most',
      n => ({ datasets: { ...main, name: 'x'.repeat(n) } }),
    ],
    [
      "check's name",
      100,
      101,
      'up to 100',
      n => ({ checks: { name: 'x'.repeat(n), sql: 'select 1' } }),
    ],
    [
      'interval',
      '10s',
      '9999ms',
      'at least 10s',
      every => ({ schedule: { every } }),
    ],
    ['grace', '3660d', '3660d1ms', 'ten years', grace => ({ grace })],
    [
      'recipients',
      20,
      21,
      '1 to 20',
      n => ({ alerts: { to: range(n).map(i => `team-${i}`) } }),
    ],
    [
      'failures before an alert',
      20,
      21,
      '1 to 20',
      after => ({ alerts: { after } }),
    ],
    [
      'reminders',
      '1m',
      '59s',
      'at least 1m',
      remindEvery => ({ alerts: { remindEvery } }),
    ],
    [
      'weeks of volume',
      52,
      53,
      '1 to 52',
      weeks => ({
        checks: { name: 'a', dataset: 'main', volume: { column: 'at', weeks } },
      }),
    ],
  ])('may have its %s at %s, and not at %s', (_, edge, past, limit, keysOf) => {
    expect(withKeys(keysOf(edge)).problems).toBeUndefined();
    expect(withKeys(keysOf(past)).problems).toEqual([
      expect.objectContaining({ message: expect.stringContaining(limit) }),
    ]);
  });

  it('has its checks counted before any is read', () => {
    expect(withKeys({ checks: Array(80_000).fill({}) }).problems).toEqual([
      {
        path: 'spec.refresh.checks',
        message: 'Expected up to 100 checks. Found 80000.',
      },
    ]);
  });

  it('has a long list read whole, or up to its first mistake', () => {
    const readers = range(1000).map(n => `team-${n}`);
    expect(withKeys({ readers }).definition.readers).toHaveLength(1000);
    expect(
      withKeys({ readers: [...readers, ...Array(100_000).fill(1)] }).problems,
    ).toMatchObject([{ path: 'spec.refresh.readers[1000]' }]);
  });
});
