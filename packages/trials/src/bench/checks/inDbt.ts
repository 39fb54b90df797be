import type { Database } from '../../rig/Database';
import type { PeerFolder } from './PeerFolder';
import {
  AT_A_TIME,
  checkName,
  loginOf,
  REGIONS,
  TABLES,
  type Contender,
  type Kind,
} from './suite';

interface RunResults {
  elapsed_time: number;
  results: { unique_id: string; status: string }[];
}

/** dbt has no test of an aggregate. */
const HOLDS = `{% test holds(model, condition) %}
select 1 from {{ model }} having not ({{ condition }})
{% endtest %}`;

const SOME_TESTS_FAILED = 1;

function testsOf(table: string): object[] {
  const tests: Record<Kind, [test: string, arguments: object]> = {
    unique: ['unique', { column_name: 'id' }],
    complete: ['not_null', { column_name: 'customer' }],
    fresh: [
      'holds',
      { condition: "max(sold_at) > now() - interval '24 hours'" },
    ],
    positive: ['holds', { condition: 'min(amount) >= 0' }],
    known: ['accepted_values', { column_name: 'region', values: REGIONS }],
  };
  return Object.entries(tests).map(([kind, [test, given]]) => ({
    [test]: { name: checkName(table, kind), arguments: given },
  }));
}

/** `dbt test` on the tables as sources. */
export async function inDbt(
  folder: PeerFolder,
  source: Database,
): Promise<Contender> {
  const target = {
    type: 'postgres',
    ...loginOf(source),
    dbname: source.name,
    schema: 'public',
    threads: AT_A_TIME,
  };
  const tables = TABLES.map(name => ({ name, data_tests: testsOf(name) }));
  await folder.write('dbt_project.yml', { name: 'shop', profile: 'shop' });
  await folder.write('profiles.yml', {
    shop: { target: 'target', outputs: { target } },
  });
  await folder.write('macros/holds.sql', HOLDS);
  await folder.write('models/sources.yml', {
    sources: [{ name: 'public', tables }],
  });

  return async () => {
    const start = performance.now();
    await folder.run('dbt', ['test', '--quiet'], SOME_TESTS_FAILED);
    const seconds = (performance.now() - start) / 1000;
    const report = await folder.take<RunResults>('target/run_results.json');
    return {
      seconds,
      onceStarted: report.elapsed_time,
      outcomes: Object.fromEntries(
        report.results.map(({ unique_id: id, status }) => [
          id.split('.')[2],
          status === 'pass',
        ]),
      ),
    };
  };
}
