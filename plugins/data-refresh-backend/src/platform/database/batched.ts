import { setImmediate } from 'node:timers/promises';
import DataLoader from 'dataloader';
import { noop } from 'lodash';
import { BATCH_SIZE } from './inBatches';

/**
 * Makes a function of one item out of one that takes many. Calls made while a
 * batch is running form the next batch, so no call is answered by work that
 * began before it.
 */
export function batched<Item, Result>(
  work: (items: Item[]) => Promise<Result[] | void>,
): (item: Item) => Promise<Result> {
  let running: Promise<Result[]>;
  let queue: Promise<unknown> = Promise.resolve();
  const loader = new DataLoader<[Item], Result>(
    calls =>
      (running = work(calls.map(([item]) => item)).then(
        results => results ?? Array(calls.length).fill(undefined),
      )),
    {
      cache: false,
      maxBatchSize: BATCH_SIZE,
      batchScheduleFn(dispatch) {
        queue = queue
          .then(() => setImmediate())
          .then(dispatch)
          .then(() => running)
          .catch(noop);
      },
    },
  );
  return item => loader.load([item]);
}
