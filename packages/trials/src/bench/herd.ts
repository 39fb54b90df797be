import { range } from 'lodash';
import { Database } from '../rig/Database';
import { dashboard } from '../rig/entities';
import { SCHEMA } from '../rig/Portal';
import { bystanderOf } from './bystander';
import { Company } from './Company';
import type { Figure } from './Figure';
import { runPeer } from './peers/Peer';
import { createSales, queryOf, ROWS_A_DASHBOARD } from './sales';

/** Brings every dashboard's next slot forward to now. Gives the seconds until all are published. */
async function comeDue(company: Company): Promise<number> {
  const { database, size } = company;
  const dueAt = Date.now();
  await database.query(
    `update ${SCHEMA}.status set next_slot_at = $1, next_run_at = $1`,
    [dueAt],
  );
  await company.waitForAll(
    'to run',
    `status where last_run_at >= ${dueAt} and active_run_id is null`,
  );
  const [{ finished, good }] = await database.query(
    `select max(finished_at) as finished, count(*)::int as good from ${SCHEMA}.runs
     where queued_at >= $1 and status = 'succeeded' and rows = $2 and no_change is not true`,
    [dueAt, ROWS_A_DASHBOARD],
  );
  if (good !== size) {
    throw new Error(`${good} of ${size} runs published new data`);
  }
  return (Number(finished) - dueAt) / 1000;
}

/** Dashboards that each publish a small query with default settings, beside a script that writes the same files. */
export async function* queriedHerd(
  count: number,
  runs: number,
): AsyncIterable<Figure> {
  await using source = await Database.create('source');
  await createSales(source, 'sales', count * ROWS_A_DASHBOARD);
  // Half a day from now, so that no slot comes by itself.
  const cron = `0 ${(new Date().getUTCHours() + 12) % 24} * * *`;
  await using company = await Company.found(
    source,
    range(count).map(i =>
      dashboard(i, {
        source: 'warehouse',
        schedule: { cron },
        datasets: [{ name: 'main', sql: queryOf(i) }],
      }),
    ),
  );
  await using portal = await company.startPortal();
  const watch = await bystanderOf(portal);

  for (let run = 0; run < runs; run++) {
    // Identical data would not be stored again.
    await source.query(
      `update sales set amount = amount + 1 where id % ${ROWS_A_DASHBOARD} = 0`,
    );
    await source.query('vacuum sales');
    const theirs = runPeer('plainScript', { url: source.url, count });
    // The bystander's requests take a share of the machine, so both sides bear them.
    const besideScript = await watch('the script', theirs);
    const ours = comeDue(company);
    const bystander = await watch('the small queries', ours);
    yield {
      name: `${count} small queries, until all are published`,
      unit: 's',
      value: await ours,
      beside: 'a plain script',
      baseline: await theirs,
      target: 3,
    };
    yield bystander;
    yield { ...besideScript, target: undefined };
  }
}
