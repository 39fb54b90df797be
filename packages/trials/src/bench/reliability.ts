import type { Entity } from '@backstage/catalog-model';
import { range } from 'lodash';
import { Database } from '../rig/Database';
import { dashboard } from '../rig/entities';
import { SCHEMA } from '../rig/Portal';
import { EMPTY_ROUTE } from './bystander';
import { changeStatus, Company } from './Company';
import { percentile, type Figure } from './Figure';
import { timeRequest } from './timeRequest';

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const HISTORY = 390 * DAY;
const WARM_UP_ROUNDS = 10;
const ROUNDS = 21;
const EMPTY_A_ROUND = 20;

/** One in five has an upstream, and one in four an objective. */
function dashboardOf(index: number): Entity {
  return dashboard(
    index,
    {
      source: 'push',
      schedule: { every: '1d' },
      ...(index % 4 === 0 && { objective: '99.5%' }),
    },
    index % 5 === 0 && index > 0 ? [index - 1] : [],
  );
}

/**
 * Gives each dashboard 13 months of history, stored in the order of time. One in
 * twenty has trouble every other day, five in twenty twice a month, and the rest
 * every other month. Half of the troubles are its own, and have an incident.
 */
async function addHistory(database: Database, now: number): Promise<void> {
  const start = now - HISTORY;
  await database.query(`
    set search_path = ${SCHEMA};
    create temporary table troubles as
    select id, n, since, since + (5 + (id * n) % 400) * ${MINUTE} as until,
      least(since + gap, ${now}) as next
    from dashboards,
      lateral (select ${DAY}::bigint * case
        when id % 20 = 0 then 2 when id % 20 <= 5 then 15 else 60 end as gap) as pace,
      generate_series(${start} + gap * (id % 997) / 997, ${now - DAY}, gap)
        with ordinality as each(since, n);
    update troubles set next = ${now} where next > ${now - DAY};

    delete from verdict_intervals where since = 0;
    update verdict_intervals set since = ${now};
    insert into verdict_intervals
      (dashboard_id, since, until, verdict, counts_as, cause_id, own_trouble, upstream_trouble)
    select * from (
      select id, 0 as since, min(since) as until, null, 'unknown', null::int, false, false
      from troubles group by id
      union all
      select id, since, until, case when n % 2 = 0 then 'failing' else 'upstream_problem' end,
        'trouble', case when n % 2 = 1 then id / 50 * 50 + 1 end, n % 2 = 0, n % 2 = 1
      from troubles
      union all
      select id, until, next, 'up_to_date', 'upToDate', null, false, false from troubles
    ) as intervals order by since;

    insert into incidents (dashboard_id, key, opened_at, since, first_acknowledged_at,
      closed_at, recovered, held, causes, announced, told, reached_nobody)
    select id, id || ':' || n, since, since, since + 4 * ${MINUTE},
      until, true, false, '["The refresh failed."]', '["failing"]', '["owner"]', false
    from troubles where n % 2 = 0 order by since;
    drop table troubles`);
  await database.query('vacuum analyze');
}

/** The whole report on last month, with a line for every dashboard. */
export async function* reliability(
  size: number,
  runs: number,
): AsyncIterable<Figure> {
  await using source = await Database.create('source');
  await using company = await Company.found(
    source,
    range(size).map(dashboardOf),
  );
  await using portal = await company.startPortal();
  const token = await portal.signIn();
  const today = new Date();
  const month = new Date(
    Date.UTC(today.getUTCFullYear(), today.getUTCMonth(), 0),
  )
    .toISOString()
    .slice(0, 7);
  const url = `${portal.url}/api/data-refresh/reliability?month=${month}`;
  // The first report records the history that the rest is put before.
  await timeRequest(url, token);
  await addHistory(company.database, Date.now());

  let asked = 0;
  const urlsOf: Record<string, () => string> = {
    "A month's report": () => url,
    "A month's report as the tab asks for it": () => `${url}&limit=25`,
    // A replica keeps the sums of a period that is over, so each of these is another.
    'The first report on a period': () => {
      const to = Date.now() - DAY - ++asked;
      const [start, end] = [to - 30 * DAY, to].map(time =>
        new Date(time).toISOString(),
      );
      return url.replace(/month=.*/, `from=${start}&to=${end}`);
    },
  };
  for (let run = 0; run < runs; run++) {
    for (const [name, nextUrl] of Object.entries(urlsOf)) {
      const reports: number[] = [];
      const empties: number[] = [];
      for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
        await changeStatus(company.database, round);
        reports.push(await timeRequest(nextUrl(), token));
        for (let count = 0; count < EMPTY_A_ROUND; count++) {
          empties.push(await timeRequest(portal.url + EMPTY_ROUTE, token));
        }
      }
      yield {
        name: `${name}, ${size} dashboards`,
        unit: 'ms',
        value: percentile(reports.slice(WARM_UP_ROUNDS), 50),
        beside: 'an empty route',
        baseline: percentile(empties.slice(WARM_UP_ROUNDS * EMPTY_A_ROUND), 50),
        target: 100,
      };
    }
  }
}
