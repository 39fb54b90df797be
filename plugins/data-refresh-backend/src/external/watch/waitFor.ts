import { setTimeout } from 'node:timers/promises';

const TRIES = 125;
const PAUSE_MS = 200;

/** Waits up to 25 seconds for the replica that watches a tool to leave its answer in the database. */
export async function waitFor<T>(
  read: () => Promise<T | undefined>,
): Promise<T | undefined> {
  for (let tries = 0; tries < TRIES; tries++) {
    const value = await read();
    if (value !== undefined) {
      return value;
    }
    await setTimeout(PAUSE_MS);
  }
  return undefined;
}
