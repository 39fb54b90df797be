import type { Knex } from 'knex';
import { map } from 'lodash';
import { getDeclaredChecks } from '../../checks/CheckRecord';
import type { Findings } from '../../checks/updateChecks';
import type { MonitoredRun } from '../recordMonitors';

/**
 * What some runs have seen of tables, unless a table has been edited or read
 * anew meanwhile. It counts whatever became of the run's own data.
 */
export async function tablesRead(
  tx: Knex.Transaction,
  findings: Findings[],
): Promise<MonitoredRun[]> {
  const withTables = findings.filter(({ results }) =>
    results.some(({ monitored }) => monitored),
  );
  const current = new Map(
    (await getDeclaredChecks(tx, map(withTables, 'dashboardId'))).map(check => [
      check.hash,
      check.revision,
    ]),
  );
  return withTables.map(({ dashboardId, results, fate }) => ({
    dashboardId,
    published: true,
    subjects: results.flatMap(({ check: { hash, revision }, monitored }) => {
      const counts =
        fate === 'served' ? current.get(hash) === revision : current.has(hash);
      return monitored && counts ? monitored : [];
    }),
  }));
}
