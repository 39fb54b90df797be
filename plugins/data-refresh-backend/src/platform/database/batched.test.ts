import { setImmediate } from 'node:timers/promises';
import { range } from 'lodash';
import { batched } from './batched';
import { BATCH_SIZE } from './inBatches';

describe('batched', () => {
  it('answers each call from a batch that began after it, one batch at a time', async () => {
    const batches = [];
    const double = batched(
      items => new Promise(resolve => batches.push({ items, resolve })),
    );
    const finish = async ({ items, resolve }) => {
      resolve(items.map(n => 2 * n));
      await setImmediate();
      await setImmediate();
    };

    const calls = [double(1), double(2)];
    await finish({ items: [], resolve() {} });
    calls.push(double(3));
    await finish({ items: [], resolve() {} });
    calls.push(double(4));
    expect(batches.map(({ items }) => items)).toEqual([[1, 2]]);

    await finish(batches[0]);
    await finish(batches[1]);
    expect(batches.map(({ items }) => items)).toEqual([
      [1, 2],
      [3, 4],
    ]);
    expect(await Promise.all(calls)).toEqual([2, 4, 6, 8]);
  });

  it('fails only the calls of a batch that fails', async () => {
    const echo = batched(async items => {
      if (items.includes(0)) {
        throw new Error('No zeros');
      }
      return items;
    });
    const settled = await Promise.allSettled(range(BATCH_SIZE + 2).map(echo));
    expect(settled.map(each => each.value ?? each.reason.message)).toEqual([
      ...Array(BATCH_SIZE).fill('No zeros'),
      BATCH_SIZE,
      BATCH_SIZE + 1,
    ]);
  });
});
