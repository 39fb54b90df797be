import { Database } from '../rig/Database';
import { POLICIES, userUnder } from '../rig/users';
import type { Figure } from './Figure';
import { idleSweep } from './idleSweep';
import { populate } from './populate';
import { timeReads } from './timeReads';

/** The reads of a user who is clicking about, on the real catalog. */
export async function* reads(
  size: number,
  runs: number,
): AsyncIterable<Figure> {
  await using source = await Database.create('source');
  await using company = await populate(source, size);
  await using portal = await company.startPortal();
  for (const policy of POLICIES) {
    yield* timeReads(portal, company, {
      setting: `${policy} policy`,
      user: userUnder(policy),
      runs,
    });
  }
}

/** A sweep with nothing due, in a large company and in one a tenth of its size. */
export async function* sweep(
  size: number,
  runs: number,
): AsyncIterable<Figure> {
  async function measure(dashboards: number): Promise<number[]> {
    await using source = await Database.create('source');
    await using company = await populate(source, dashboards);
    return await idleSweep(company, runs);
  }
  const small = await measure(size / 10);
  for (const [run, value] of (await measure(size)).entries()) {
    yield {
      name: `Idle sweep, ${size} dashboards`,
      unit: 'ms',
      value,
      beside: `${size / 10} dashboards`,
      baseline: small[run],
      target: 1.5,
    };
  }
}
