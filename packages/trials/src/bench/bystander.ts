import { setTimeout as sleep } from 'node:timers/promises';
import type { Portal } from '../rig/Portal';
import { percentile, type Figure } from './Figure';
import { timeRequest } from './timeRequest';

export const EMPTY_ROUTE = '/api/bystander/empty';

const EVERY_MS = 20;
const WARM_UP_REQUESTS = 1000;
const AT_REST_MS = 10_000;

/** Measures what some work does to a route of another plugin. */
export type Bystander = (
  name: string,
  work: Promise<unknown>,
) => Promise<Figure>;

/** Takes the measure of a portal that is at rest now. */
export async function bystanderOf(portal: Portal): Promise<Bystander> {
  const token = await portal.signIn();
  const ask = (): Promise<number> =>
    timeRequest(portal.url + EMPTY_ROUTE, token);

  // At a fixed rate, so that a stall counts for every request that it delays.
  async function p99During(work: Promise<unknown>): Promise<number> {
    const times: Promise<number>[] = [];
    const timer = setInterval(() => times.push(ask()), EVERY_MS);
    await work.finally(() => clearInterval(timer));
    return percentile(await Promise.all(times), 99);
  }

  for (let i = 0; i < WARM_UP_REQUESTS; i++) {
    await ask();
  }
  // The quieter of two: one may meet V8 tidying up after the start, and flatter the ratio.
  const baseline = Math.min(
    await p99During(sleep(AT_REST_MS)),
    await p99During(sleep(AT_REST_MS)),
  );
  return async (name, work) => ({
    name: `Unrelated route during ${name}, p99`,
    unit: 'ms',
    value: await p99During(work),
    beside: 'at rest',
    baseline,
    target: 3,
  });
}
