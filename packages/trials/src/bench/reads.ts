import { DASHBOARD_SORTS } from 'backstage-plugin-data-refresh-common';
import { mapValues } from 'lodash';
import { Database } from '../rig/Database';
import { nameOf } from '../rig/entities';
import { EMPTY_ROUTE } from './bystander';
import type { Company } from './Company';
import { percentile, type Figure } from './Figure';
import { idleSweep } from './idleSweep';
import { populate } from './populate';
import { createSales, ROWS_A_DASHBOARD } from './sales';
import { timeRequest } from './timeRequest';

const API = '/api/data-refresh';
const PATHS: Record<string, string> = {
  empty: EMPTY_ROUTE,
  summary: `${API}/summary`,
  ...Object.fromEntries(
    DASHBOARD_SORTS.map(sort => [
      `table by ${sort}`,
      `${API}/dashboards?sort=${sort}&limit=50`,
    ]),
  ),
  history: `${API}/runs?limit=50`,
  'history of one': `${API}/dashboards/resource/default/${nameOf(0)}/runs?limit=50`,
};
const WARM_UP_ROUNDS = 100;
const ROUNDS = 400;

/** The p95 of each read, as a user. They take turns, so all meet the same machine. */
async function timeReads(
  company: Company,
  conditional: boolean,
): Promise<Record<string, number>> {
  await using portal = await company.startPortal({}, { conditional });
  const token = await portal.signIn();
  const times = mapValues(PATHS, (): number[] => []);
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    for (const [name, path] of Object.entries(PATHS)) {
      times[name].push(await timeRequest(portal.url + path, token));
    }
  }
  return mapValues(times, all => percentile(all.slice(WARM_UP_ROUNDS), 95));
}

async function measure(
  source: Database,
  size: number,
): Promise<{
  policies: Record<string, Record<string, number>>;
  sweep: number;
}> {
  await using company = await populate(source, size);
  return {
    policies: {
      'allow-all': await timeReads(company, false),
      conditional: await timeReads(company, true),
    },
    sweep: await idleSweep(company),
  };
}

/** Reads and the idle sweep, in a large company and in one a tenth of its size. */
export async function* reads(size: number): AsyncIterable<Figure> {
  await using source = await Database.create('source');
  await createSales(source, 'sales', size * ROWS_A_DASHBOARD);
  const small = await measure(source, size / 10);
  const large = await measure(source, size);
  const beside = `${size / 10} dashboards`;

  for (const [policy, { empty, ...times }] of Object.entries(large.policies)) {
    for (const [read, value] of Object.entries(times)) {
      const figure = {
        name: `${read}, ${policy} policy, p95`,
        unit: 'ms',
        value,
      } as const;
      const target = read === 'summary' ? 5 : 10;
      yield { ...figure, beside: 'an empty route', baseline: empty, target };
      yield { ...figure, beside, baseline: small.policies[policy][read] };
    }
  }
  yield {
    name: `Idle sweep, ${size} dashboards`,
    unit: 'ms',
    value: large.sweep,
    beside,
    baseline: small.sweep,
    target: 1.5,
  };
}
