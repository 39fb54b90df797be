import { range } from 'lodash';
import type { Database } from '../../rig/Database';
import { createSales } from '../sales';

export const TABLES = range(20).map(index => `sales_${index}`);
export const REGIONS = ['north', 'south', 'east', 'west'];
/** The plugin's default `maxParallel`. */
export const AT_A_TIME = 2;

/** The checks of every table, each with a change that only it finds. */
const FAULTS = {
  unique: 'id = 0 where id = 1',
  complete: 'customer = null where id = 2',
  fresh: "sold_at = sold_at - interval '2 days'",
  positive: 'amount = -1 where id = 3',
  known: "region = 'nowhere' where id = 4",
};

export type Kind = keyof typeof FAULTS;

/** What each tool calls a check. */
export function checkName(table: string, kind: string): string {
  return `${table}_${kind}`;
}

/** In the words that both peers use. */
export function loginOf({ url }: Database): object {
  const { hostname: host, port, username: user, password } = new URL(url);
  return { host, port: Number(port), user, password };
}

/** Whether each check passed, by name. */
export type Outcomes = Record<string, boolean>;

/** Runs all the checks in one tool. */
export type Contender = () => Promise<{
  seconds: number;
  /** Of a command: the same, without the time that it takes to start. */
  onceStarted?: number;
  outcomes: Outcomes;
}>;

/** Makes the tables, with one fault for each kind of check. Gives what the checks should find. */
export async function createTables(
  source: Database,
  rows: number,
): Promise<Outcomes> {
  await createSales(source, 'sales', rows);
  await source.query("update sales set sold_at = now() - id * interval '1s'");
  const expected: Outcomes = {};
  for (const [index, table] of TABLES.entries()) {
    await source.query(`create unlogged table ${table} as table sales`);
    for (const [place, [kind, fault]] of Object.entries(FAULTS).entries()) {
      const planted = index === 4 * place;
      expected[checkName(table, kind)] = !planted;
      if (planted) {
        await source.query(`update ${table} set ${fault}`);
      }
    }
  }
  await source.query('vacuum analyze');
  return expected;
}
