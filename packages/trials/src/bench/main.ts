// `yarn bench [--scale 0.1] [--runs 3] [name ...]`: runs each benchmark beside its peer or floor.
// `yarn bench --series <folder>`: scores the monitors' bands on daily counts, and simulates a month.
import { availableParallelism, totalmem } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { checks } from './checks/checks';
import { dataViewer } from './dataViewer';
import { dbtBuild } from './dbtBuild';
import { formatFigure, measure, meetsTarget, type Benchmark } from './Figure';
import { queriedHerd } from './herd';
import { largeMemory, largeRefresh, monitorCost } from './largeRefresh';
import { reads, sweep } from './reads';
import { reliability } from './reliability';
import { scoreSeries } from './series/scoreSeries';
import { summary } from './summary';
import { trino } from './trino';

const BENCHMARKS: Record<string, Benchmark> = {
  small: (scale, runs) => queriedHerd(10_000 * scale, runs),
  large: (scale, runs) => largeRefresh(1_000_000 * scale, runs),
  memory: scale => largeMemory(1_000_000 * scale),
  monitors: scale => monitorCost(1_000_000 * scale),
  summary: (scale, runs) => summary(10_000 * scale, runs),
  reads: (scale, runs) => reads(10_000 * scale, runs),
  sweep: (scale, runs) => sweep(10_000 * scale, runs),
  checks: (scale, runs) => checks(100_000 * scale, runs),
  reliability: (scale, runs) => reliability(10_000 * scale, runs),
  dbt: dbtBuild,
  viewer: scale => dataViewer(1_000_000 * scale),
  trino,
};

function printTotals(met: boolean[]): void {
  const missed = met.filter(each => !each).length;
  console.log(`\n${met.length - missed} targets met, ${missed} missed`);
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    options: {
      scale: { type: 'string', default: '1' },
      runs: { type: 'string', default: '3' },
      series: { type: 'string' },
    },
    allowPositionals: true,
  });
  if (values.series) {
    printTotals(
      await scoreSeries(resolve(process.env.INIT_CWD ?? '', values.series)),
    );
    return;
  }
  const known = Object.keys(BENCHMARKS);
  const names = positionals.length > 0 ? positionals : known;
  if (
    !/^(1|0\.[1-9])$/.test(values.scale) ||
    !/^[1-9]$/.test(values.runs) ||
    names.some(n => !known.includes(n))
  ) {
    throw new Error(
      `Usage: yarn bench [--scale 0.1 to 1] [--runs 1 to 9] [${known.join('|')} ...], or yarn bench --series <folder>`,
    );
  }

  const memory = Math.round(totalmem() / 1024 ** 3);
  console.log(
    `${availableParallelism()} cores (${process.arch}), ${memory} GB, Node ${process.version}\n`,
  );
  const met: (boolean | undefined)[] = [];
  for (const name of names) {
    const start = performance.now();
    const figures = await measure(
      BENCHMARKS[name],
      Number(values.scale),
      Number(values.runs),
    );
    const seconds = Math.round((performance.now() - start) / 1000);
    console.log(`${name}, in ${seconds} s`);
    figures.forEach(runs => console.log(`  ${formatFigure(runs)}`));
    met.push(...figures.map(meetsTarget));
  }
  printTotals(met.filter(each => each !== undefined));
}

main().catch(error => {
  console.error(error);
  process.exit(1);
});
