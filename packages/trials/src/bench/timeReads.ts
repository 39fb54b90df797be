import { setTimeout as sleep } from 'node:timers/promises';
import { DASHBOARD_SORTS } from 'backstage-plugin-data-refresh-common/internal';
import { mapValues } from 'lodash';
import { nameOf } from '../rig/entities';
import { SCHEMA, type Portal } from '../rig/Portal';
import { EMPTY_ROUTE } from './bystander';
import type { Company } from './Company';
import { percentile, type Figure } from './Figure';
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
};
const WARM_UP_ROUNDS = 100;
const ROUNDS = 400;
const FIRST_READS = 11;

export interface ReadTimes {
  /** The p95 of each read. */
  steady: Record<string, number>;
  /** The median of a summary for which the policy has to be asked. */
  first: number;
}

/** The p95 of each read of a user. They take turns, so all meet the same machine. */
export async function timeSteadyReads(
  portal: Portal,
  { database, size }: Pick<Company, 'database' | 'size'>,
  dashboard = `resource/default/${nameOf(0)}`,
): Promise<Record<string, number>> {
  const token = await portal.signIn();
  const paths = {
    ...PATHS,
    'history of one': `${API}/dashboards/${dashboard}/runs?limit=50`,
  };
  const times: Record<string, number[]> = mapValues(paths, () => []);
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    for (const [name, path] of Object.entries(paths)) {
      // As in a busy portal, every read finds that a status has changed.
      await database.query(
        `update ${SCHEMA}.status set stamp = txid_current() where dashboard_id = $1`,
        [1 + (round % size)],
      );
      times[name].push(await timeRequest(portal.url + path, token));
    }
  }
  return mapValues(times, all => percentile(all.slice(WARM_UP_ROUNDS), 95));
}

/** Each read beside an empty route, with its target. */
export function readFigures(
  { empty, ...times }: Record<string, number>,
  setting: string,
): Figure[] {
  return Object.entries(times).map(([read, value]) => ({
    name: `${read}, ${setting}, p95`,
    unit: 'ms',
    value,
    beside: 'an empty route',
    baseline: empty,
    target: read === 'summary' ? 5 : 10,
  }));
}

export async function timeReads(
  company: Company,
  conditional: boolean,
): Promise<ReadTimes> {
  await using portal = await company.startPortal({}, { conditional });
  const steady = await timeSteadyReads(portal, company);
  const firsts: number[] = [];
  for (let round = 0; round < FIRST_READS; round++) {
    // Decisions are remembered for a token, and one of another second is another.
    await sleep(1000);
    firsts.push(
      await timeRequest(portal.url + PATHS.summary, await portal.signIn()),
    );
  }
  return {
    steady,
    first: percentile(firsts, 50),
  };
}
