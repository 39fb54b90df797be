import { describeRun } from './words';

describe('describeRun', () => {
  it.each([
    [null, ''],
    [{ bytesBilled: 0 }, ', 0 B billed'],
    [
      { bytesScanned: 1_234_000_000, computeMs: 90_000 },
      ', 1.23 GB scanned, 1m30s of compute',
    ],
  ])('gives the cost %j', (cost, words) => {
    expect(describeRun({ number: 3, status: 'succeeded', rows: 1, cost })).toBe(
      `Run 3 succeeded, 1 row${words}`,
    );
  });
});
