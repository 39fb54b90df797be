// `yarn bench [--scale 0.1] [name ...]`: runs each benchmark beside its peer or floor.
import { availableParallelism, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { formatFigure, isMissed, type Figure } from './Figure';
import { emptyHerd, queriedHerd } from './herd';
import { largeRefresh } from './largeRefresh';
import { reads } from './reads';

const BENCHMARKS: Record<string, (scale: number) => AsyncIterable<Figure>> = {
  empty: scale => emptyHerd(10_000 * scale),
  small: scale => queriedHerd(10_000 * scale),
  large: scale => largeRefresh(1_000_000 * scale),
  reads: scale => reads(10_000 * scale),
};

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    options: { scale: { type: 'string', default: '1' } },
    allowPositionals: true,
  });
  const known = Object.keys(BENCHMARKS);
  const names = positionals.length > 0 ? positionals : known;
  if (
    !/^(1|0\.[1-9])$/.test(values.scale) ||
    names.some(n => !known.includes(n))
  ) {
    throw new Error(
      `Usage: yarn bench [--scale 0.1 to 1] [${known.join('|')} ...]`,
    );
  }

  const memory = Math.round(totalmem() / 1024 ** 3);
  console.log(
    `${availableParallelism()} cores (${process.arch}), ${memory} GB, Node ${process.version}\n`,
  );
  const figures: Figure[] = [];
  for (const name of names) {
    for await (const figure of BENCHMARKS[name](Number(values.scale))) {
      figures.push(figure);
      console.log(formatFigure(figure));
    }
  }
  const missed = figures.filter(isMissed).length;
  const judged = figures.filter(figure => figure.target).length;
  console.log(`\n${judged - missed} targets met, ${missed} missed`);
}

main().catch(error => {
  console.error(error);
  process.exit(1);
});
