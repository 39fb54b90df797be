import { DASHBOARD_SORTS } from 'backstage-plugin-data-refresh-common/internal';
import { mapValues } from 'lodash';
import { nameOf } from '../rig/entities';
import type { Portal } from '../rig/Portal';
import { EMPTY_ROUTE } from './bystander';
import { changeStatus, type Company } from './Company';
import { percentile, type Figure } from './Figure';
import { timeRequest } from './timeRequest';

const API = '/api/data-refresh';
const PATHS: Record<string, string> = {
  empty: EMPTY_ROUTE,
  ...Object.fromEntries(
    DASHBOARD_SORTS.map(sort => [
      `table by ${sort}`,
      `${API}/dashboards?sort=${sort}&limit=50`,
    ]),
  ),
  history: `${API}/runs?limit=50`,
};
const WARM_UP_ROUNDS = 50;
const ROUNDS = 100;

/** The p95 of each read of a user, beside an empty route. They take turns, so all meet the same machine. */
export async function* timeReads(
  portal: Portal,
  { database, size }: Pick<Company, 'database' | 'size'>,
  options: { setting: string; runs: number; user?: string; dashboard?: string },
): AsyncIterable<Figure> {
  const { dashboard = `resource/default/${nameOf(0)}` } = options;
  const token = await portal.signIn(options.user);
  const paths = {
    ...PATHS,
    'history of one': `${API}/dashboards/${dashboard}/runs?limit=50`,
  };

  async function p95Over(rounds: number): Promise<Record<string, number>> {
    const times: Record<string, number[]> = mapValues(paths, () => []);
    for (let round = 0; round < rounds; round++) {
      for (const [name, path] of Object.entries(paths)) {
        await changeStatus(database, round % size);
        times[name].push(await timeRequest(portal.url + path, token));
      }
    }
    return mapValues(times, all => percentile(all, 95));
  }

  await p95Over(WARM_UP_ROUNDS);
  for (let run = 0; run < options.runs; run++) {
    const { empty, ...times } = await p95Over(ROUNDS);
    for (const [read, value] of Object.entries(times)) {
      yield {
        name: `${read}, ${options.setting}, p95`,
        unit: 'ms',
        value,
        beside: 'an empty route',
        baseline: empty,
        target: 10,
      };
    }
  }
}
