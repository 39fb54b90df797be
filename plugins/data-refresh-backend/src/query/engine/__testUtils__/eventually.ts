import { setTimeout as sleep } from 'node:timers/promises';

/** Retries an assertion until it holds, for ten seconds at most. */
export async function eventually(assertion: () => unknown): Promise<void> {
  for (let attempt = 0; attempt < 200; attempt++) {
    try {
      await assertion();
      return;
    } catch {
      await sleep(50);
    }
  }
  await assertion();
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
