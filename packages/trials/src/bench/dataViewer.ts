import { Database } from '../rig/Database';
import { dashboard, nameOf } from '../rig/entities';
import { Company } from './Company';
import type { Figure } from './Figure';
import { refresh } from './largeRefresh';
import { createSales } from './sales';
import { timeRequest } from './timeRequest';

const ROUNDS = 15;

type Page = [name: string, query: string, target?: number];

function pagesOf(rows: number): Page[] {
  return [
    ['sorted by a decimal', 'sort=amount:desc', 5],
    ['sorted by text', 'sort=reference', 5],
    ['sorted against the stored order', 'sort=sold_at:desc', 5],
    ['sorted, halfway through', `sort=customer&offset=${rows / 2}`, 5],
    ['filtered to one row', `filter=id:eq:${rows - 1}`, 5],
    ['filtered by part of a text', 'filter=reference:contains:abc', 5],
    ['filtered and sorted', 'filter=region:eq:north&sort=amount', 5],
    ['searched for a word', 'search=c4ca4238', 5],
    ['searched for a number', 'search=12345', 5],
  ];
}

/** Pages of 100 rows from one large snapshot, each in turn with a plain page. */
export async function* dataViewer(rows: number): AsyncIterable<Figure> {
  await using source = await Database.create('source');
  await createSales(source, 'sales', rows);
  await using company = await Company.found(source, [
    dashboard(0, {
      source: 'warehouse',
      datasets: [{ name: 'main', sql: 'select * from sales' }],
    }),
  ]);
  await using portal = await company.startPortal();
  await refresh(portal, rows);

  const url = `${portal.url}/api/data-refresh/dashboards/resource/default/${nameOf(0)}/data/main?limit=100`;
  // The first read starts a child process and fills the cache.
  await timeRequest(url, portal.token);
  for (const [name, query, target] of pagesOf(rows)) {
    for (let round = 0; round < ROUNDS; round++) {
      yield {
        name: `A page of ${rows / 1e6}M rows, ${name}`,
        unit: 'ms',
        beside: 'a plain page',
        baseline: await timeRequest(url, portal.token),
        value: await timeRequest(`${url}&${query}`, portal.token),
        target,
      };
    }
  }
}
