import assert from 'node:assert/strict';
import { utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { JsonObject } from '@backstage/types';
import type { DatasetRows } from 'backstage-plugin-data-refresh-common';
import { range } from 'lodash';
import { dashboard } from '../rig/entities';
import type { Group } from './Trial';

const MB = 2 ** 20;

interface File {
  name: string;
  extension: string;
  content(): string;
  /** How many rows it has, or what the failure must say. */
  gives: number | RegExp;
}

const objectOf = (keys: number): string =>
  JSON.stringify(Object.fromEntries(range(keys).map(n => [`k${n}`, []])));

const FILES: File[] = [
  {
    name: 'A CSV line of nearly 4 MB is read',
    extension: 'csv',
    content: () => `a,b\n1,x\n2,${'x'.repeat(4 * MB - 1024)}\n`,
    gives: 2,
  },
  {
    name: 'One of 100 MB is refused',
    extension: 'csv',
    content: () => `a,b\n1,x\n2,${'x'.repeat(100 * MB)}\n`,
    gives: /line 3 is over 4 MB/,
  },
  {
    name: 'A CSV file with 50 MB of blank lines is read',
    extension: 'csv',
    content: () =>
      `a,b\n1,x\n${`${' '.repeat(63)}\n`.repeat((50 * MB) / 64)}2,y\n`,
    gives: 2,
  },
  {
    name: 'A JSON file of 1,000 columns is read',
    extension: 'json',
    content: () => objectOf(1000),
    gives: 1,
  },
  {
    name: 'One of 1,001 is refused',
    extension: 'json',
    content: () => objectOf(1001),
    gives: /1 to 1000 keys/,
  },
  {
    name: 'A JSON object of 100 MB is refused',
    extension: 'json',
    content: () => `{"a": 1}\n{"a": "${'x'.repeat(100 * MB)}"}\n`,
    gives: /over 32 MB/,
  },
  {
    name: 'A workbook over 5 MB is refused',
    extension: 'xlsx',
    content: () => 'x'.repeat(5 * MB + 1),
    gives: /over 5 MB/,
  },
];

/** Writes files at and past their limits, for the source `large` and dashboards numbered from `first`. */
export async function largeFiles(
  first: number,
  folder: string,
): Promise<Group & { tables: JsonObject }> {
  const tables: JsonObject = {};
  for (const [n, { extension, content }] of FILES.entries()) {
    const path = join(folder, `t${n}.${extension}`);
    await writeFile(path, content());
    // A run waits for a file that has just changed.
    await utimes(path, 0, 0);
    tables[`t${n}`] = path;
  }
  return {
    tables,
    entities: FILES.map((_, n) =>
      dashboard(first + n, {
        source: 'large',
        datasets: [{ name: 'main', sql: `select count(*) as n from t${n}` }],
      }),
    ),
    cases: FILES.map(({ name, gives }, n) => ({
      name,
      mostGrowthMb: 100,
      async check(trial) {
        const { failure } = await trial.run(first + n);
        if (gives instanceof RegExp) {
          assert.match(`${failure?.detail}`, gives);
        } else {
          assert.equal(failure, null);
          const { rows } = await trial.get<DatasetRows>(
            first + n,
            '/data/main',
          );
          assert.deepEqual(rows, [{ n: gives }]);
        }
      },
    })),
  };
}
