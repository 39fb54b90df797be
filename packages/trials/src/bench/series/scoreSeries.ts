import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { mean, meanBy, range } from 'lodash';
import { RULES, type DailyCount } from './rules';
import { simulateMonth } from './simulateMonth';

const DAYS_TO_LEARN = 98;
const DASHBOARDS = 100;
const MOST_ALERTS = 8;
const FACTORS = [1, 0, 0.1, 0.5, 0.7, 2, 10];

/** By factor: the most untouched days that may be flagged, and the fewest changed ones, in percent. */
const TARGETS: Record<string, Record<number, number>> = {
  'Monitors, narrow': { 1: 2.5, 0.5: 88, 0.7: 60, 2: 88 },
  'Monitors, wide': { 1: 0.2, 0: 100, 0.1: 99, 10: 99 },
};

/** For each band, the percentage of days that it flags at each factor. */
type Score = Record<string, number[]>;

async function readSeries(file: string): Promise<DailyCount[]> {
  const connection = await (await DuckDBInstance.create()).connect();
  const reader = await connection.runAndReadAll(
    `select (day::date - date '1970-01-01')::integer as day, count::double as count
    from read_csv($1) order by 1`,
    [file],
  );
  connection.closeSync();
  if (reader.currentRowCount <= DAYS_TO_LEARN) {
    throw new Error(`${file} needs more than ${DAYS_TO_LEARN} days.`);
  }
  return reader.getRowObjects() as unknown as DailyCount[];
}

/** Judges each day by the days before it, untouched and multiplied by each factor. */
function score(series: DailyCount[]): Score {
  const days = range(DAYS_TO_LEARN, series.length).map(at => ({
    count: series[at].count,
    bands: RULES.map(rule => rule(series.slice(0, at), series[at].day)).reduce(
      (all, more) => ({ ...all, ...more }),
    ),
  }));
  const flagged = (name: string, factor: number): number =>
    meanBy(days, ({ count, bands: { [name]: band } }) =>
      count * factor < band.min || count * factor > band.max ? 100 : 0,
    );
  return Object.fromEntries(
    Object.keys(days[0].bands).map(name => [
      name,
      FACTORS.map(factor => flagged(name, factor)),
    ]),
  );
}

function row(name: string, cells: string[]): string {
  return name.padEnd(36) + cells.map(cell => cell.padStart(11)).join('');
}

function reportMonth(series: DailyCount[][]): boolean[] {
  const alerts = simulateMonth(series, DASHBOARDS);
  const repeated = alerts.filter(alert => alert.isRepeat).length;
  console.log(
    `\nA month of ${DASHBOARDS} healthy dashboards: ${alerts.length} alerts (at most ${MOST_ALERTS}), ${repeated} of them repeated after This is normal`,
  );
  alerts.forEach(({ dashboard, sentence }) =>
    console.log(`  ${dashboard}: ${sentence}`),
  );
  return [alerts.length <= MOST_ALERTS, repeated === 0];
}

/** Prints how each rule does on a folder of `day,count` files, and resolves to whether each target is met. */
export async function scoreSeries(folder: string): Promise<boolean[]> {
  const files = readdirSync(folder).filter(name => name.endsWith('.csv'));
  if (files.length === 0) {
    throw new Error(`${folder} has no .csv file.`);
  }
  const series: DailyCount[][] = [];
  for (const file of files) {
    series.push(await readSeries(join(folder, file)));
  }
  const scores = series.map(score);

  const heads = FACTORS.map(each => (each === 1 ? 'Untouched' : `x${each}`));
  console.log(row(`% of days flagged, mean of ${files.length} files`, heads));
  const met: boolean[] = [];
  for (const name of Object.keys(scores[0])) {
    const cells = FACTORS.map((factor, at) => {
      const share = mean(scores.map(each => each[name][at]));
      const target = TARGETS[name]?.[factor];
      if (target === undefined) {
        return share.toFixed(2);
      }
      met.push(factor === 1 ? share <= target : share >= target);
      return `${met.at(-1) ? '' : 'MISS '}${share.toFixed(2)}`;
    });
    console.log(row(name, cells));
  }
  return [...met, ...reportMonth(series)];
}
