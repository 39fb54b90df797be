import { setImmediate } from 'node:timers/promises';
import { BATCH_SIZE } from './inBatches';

/**
 * Makes a function of one item out of one that takes many. Calls that come while
 * a batch is at work form the next, so a lone call hardly waits and a crowd
 * shares its round trips. No call is answered by work that began before it.
 */
export function batched<Item, Result>(
  work: (items: Item[]) => Promise<Result[]>,
): (item: Item) => Promise<Result> {
  let open: { items: Item[]; results: Promise<Result[]> } | undefined;
  let last: Promise<unknown> = Promise.resolve();

  async function takeTurn(
    items: Item[],
    after: Promise<unknown>,
  ): Promise<Result[]> {
    await after;
    await setImmediate();
    if (open?.items === items) {
      open = undefined;
    }
    return work(items);
  }

  return async item => {
    if (!open || open.items.length === BATCH_SIZE) {
      const items: Item[] = [];
      open = { items, results: takeTurn(items, last) };
      last = open.results.then(
        () => {},
        () => {},
      );
    }
    const index = open.items.push(item) - 1;
    return (await open.results)[index];
  };
}
