import { setTimeout } from 'node:timers/promises';

const TRIES = 125;
const PAUSE_MS = 200;

/** Waits up to 25 seconds for another replica's work, until `read` gives something truthy. */
export async function waitFor<T>(
  read: () => Promise<T | undefined>,
): Promise<T | undefined> {
  for (let tries = 0; tries < TRIES; tries++) {
    const value = await read();
    if (value) {
      return value;
    }
    await setTimeout(PAUSE_MS);
  }
  return undefined;
}
