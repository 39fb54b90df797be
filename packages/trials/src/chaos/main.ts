// `yarn chaos [--short] [--seed <n>] [--keep] [--report <file>]`: inflicts faults
// on three replicas, then verifies the invariants. `--keep` saves the logs, tables
// and other evidence, and `--report` writes the counts as JSON.
import { randomInt } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { declareDashboards } from './dashboards';
import type { Evidence } from './Evidence';
import { gather } from './gather';
import { planFaults } from './planFaults';
import { keep, print } from './report';
import { FULL, SHORT, type Round } from './rounds';
import { settle } from './settle';
import { storm } from './storm';
import { judge } from './verify/judge';
import { MINUTE, RATE } from './world/Clock';
import { withWorld } from './world/withWorld';

const SHORT_SEED = 1;
/** Real time for starting, settling and faults that come late. */
const SPARE_MS = 5 * MINUTE;

const DISK_NOTES = {
  tmpfs: 'The scratch disk is a small tmpfs.',
  prlimit:
    "No tmpfs can be mounted, so a limit on the size of the children's files stands in for a full disk.",
  none: 'Skipped: filling the scratch disk, which needs the right to mount a tmpfs, or `prlimit`.',
};

function play(
  round: Round,
  seed: number,
  signal: AbortSignal,
): Promise<Evidence> {
  const dashboards = declareDashboards(round);
  const entities = dashboards.map(({ entity }) => entity);
  return withWorld(entities, async world => {
    const { means } = world.disk;
    console.log(DISK_NOTES[means ?? 'none']);
    const plan = planFaults(round, seed).filter(
      ({ kind }) => means || kind !== 'disk filled',
    );
    console.log(
      `Inflicting ${plan.length} faults in about ${(round.minutes * 60) / RATE} s`,
    );
    const seen = await storm(world, round, plan, signal);
    console.log('Letting everything recover');
    await settle(world, signal);
    return { dashboards, ...seen, ...(await gather(world)) };
  });
}

async function main(interrupted: AbortSignal): Promise<number> {
  const { values: options } = parseArgs({
    options: {
      short: { type: 'boolean' },
      seed: { type: 'string' },
      keep: { type: 'boolean' },
      report: { type: 'string' },
    },
  });
  const round = options.short ? SHORT : FULL;
  const seed = options.seed ?? `${options.short ? SHORT_SEED : randomInt(1e9)}`;
  if (!/^\d{1,9}$/.test(seed)) {
    throw new Error('--seed takes a whole number of up to nine digits.');
  }
  console.log(
    `Chaos with --seed ${seed}: 3 replicas, ${round.dashboards} dashboards`,
  );

  const overdue = AbortSignal.timeout(
    Math.ceil((round.minutes * MINUTE) / RATE) + SPARE_MS,
  );
  const evidence = await play(
    round,
    Number(seed),
    AbortSignal.any([interrupted, overdue]),
  );
  const judgements = judge(evidence);
  judgements.forEach(print);

  const failed = judgements.filter(
    ({ problems }) => problems.length > 0,
  ).length;
  const passed = judgements.length - failed;
  const skipped = Object.keys(round.faults).length - evidence.faults.length;
  console.log(
    `${passed} of ${judgements.length} held, in ${Math.round(process.uptime())} s`,
  );
  if (options.keep) {
    console.log(`The evidence is in ${await keep(evidence)}`);
  }
  if (options.report) {
    await writeFile(
      options.report,
      JSON.stringify({ passed, failed, skipped }),
    );
  }
  return failed > 0 ? 1 : 0;
}

const interruption = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.on(signal, () => interruption.abort());
}
main(interruption.signal).then(
  code => process.exit(code),
  error => {
    console.error(interruption.signal.aborted ? 'Interrupted' : error);
    process.exit(1);
  },
);
