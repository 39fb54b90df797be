import { setTimeout as sleep } from 'node:timers/promises';

/** Asks until `probe` gives something, and fails once `seconds` have passed. */
export async function waitFor<T>(
  what: string,
  probe: () => Promise<T | false | undefined>,
  { seconds = 60, everyMs = 250 } = {},
): Promise<T> {
  const deadline = performance.now() + seconds * 1000;
  while (performance.now() < deadline) {
    const found = await probe();
    if (found) {
      return found;
    }
    await sleep(everyMs);
  }
  throw new Error(`Waited ${seconds} s in vain for ${what}`);
}
