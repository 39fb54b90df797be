import { join } from 'node:path';
import { chunk, map, mapValues } from 'lodash';
import type { Database } from '../../rig/Database';
import { INTEROP, type PeerFolder } from './PeerFolder';
import {
  AT_A_TIME,
  checkName,
  loginOf,
  REGIONS,
  TABLES,
  type Contender,
  type Kind,
} from './suite';

interface Report {
  /** Without starting Python and importing Soda. */
  seconds: number;
  outcomes: Record<string, string>;
}

/** Only Soda's own kinds of check, which it works out in one scan of the table. */
function contractOf({ name: database }: Database, table: string): object {
  const name = (kind: Kind): string => checkName(table, kind);
  const column = (of: string, check: object): object => ({
    name: of,
    checks: [check],
  });
  return {
    dataset: `warehouse/${database}/public/${table}`,
    columns: [
      column('id', { duplicate: { name: name('unique') } }),
      column('customer', { missing: { name: name('complete') } }),
      column('amount', {
        aggregate: {
          name: name('positive'),
          function: 'min',
          threshold: { must_be_greater_than_or_equal: 0 },
        },
      }),
      column('region', {
        invalid: { name: name('known'), valid_values: REGIONS },
      }),
    ],
    checks: [
      {
        freshness: {
          name: name('fresh'),
          column: 'sold_at',
          threshold: { unit: 'hour', must_be_less_than: 24 },
        },
      },
    ],
  };
}

/** Soda runs one query at a time, so the tables are divided among several processes. */
export async function inSoda(
  folder: PeerFolder,
  source: Database,
): Promise<Contender> {
  await folder.write('source.yml', {
    type: 'postgres',
    name: 'warehouse',
    connection: {
      ...loginOf(source),
      database: source.name,
    },
  });
  for (const table of TABLES) {
    await folder.write(`${table}.yml`, contractOf(source, table));
  }

  async function verify(tables: string[], index: number): Promise<Report> {
    const output = `report-${index}.json`;
    await folder.run('python', [
      join(INTEROP, 'soda/verify.py'),
      output,
      'source.yml',
      ...tables.map(table => `${table}.yml`),
    ]);
    return folder.take(output);
  }

  return async () => {
    const start = performance.now();
    const reports = await Promise.all(
      chunk(TABLES, TABLES.length / AT_A_TIME).map(verify),
    );
    return {
      seconds: (performance.now() - start) / 1000,
      onceStarted: Math.max(...map(reports, 'seconds')),
      outcomes: mapValues(
        Object.assign({}, ...map(reports, 'outcomes')),
        outcome => outcome === 'PASSED',
      ),
    };
  };
}
