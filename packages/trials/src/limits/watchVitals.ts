import { setTimeout as sleep } from 'node:timers/promises';
import pidusage from 'pidusage';
import type { Portal } from '../rig/Portal';

const PAUSE_MS = 20;

export interface Reading {
  /** Of another plugin's route. Infinity if it failed to answer. */
  slowestReplyMs: number;
  /** Of the backend's own process, without its children. */
  peakMemoryMb: number;
}

async function replyTime({ url, token }: Portal): Promise<number> {
  const start = performance.now();
  const answered = await fetch(`${url}/api/bystander/empty`, {
    headers: { authorization: `Bearer ${token}` },
    signal: AbortSignal.timeout(10_000),
  }).then(
    async response => (await response.text()) === '{}',
    () => false,
  );
  return answered ? performance.now() - start : Infinity;
}

/** Keeps asking the portal for something else, and weighing it, until `work` has ended. */
export async function watchVitals(
  portal: Portal,
  work: Promise<unknown>,
): Promise<Reading> {
  const ended = work.then(() => true);
  const reading = { slowestReplyMs: 0, peakMemoryMb: 0 };
  do {
    const replyMs = await replyTime(portal);
    const { memory } = await pidusage(portal.pid);
    reading.slowestReplyMs = Math.max(reading.slowestReplyMs, replyMs);
    reading.peakMemoryMb = Math.max(reading.peakMemoryMb, memory / 1024 ** 2);
  } while (!(await Promise.race([ended, sleep(PAUSE_MS, false)])));
  return reading;
}
