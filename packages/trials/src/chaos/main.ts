// `yarn chaos [--short] [--seed <n>] [--no-bucket] [--keep] [--report <file>]`:
// inflicts faults on three replicas, then verifies the invariants. `--no-bucket`
// keeps snapshots in the database, `--keep` saves the logs, tables and other
// evidence, and `--report` writes the counts as JSON.
import { randomInt } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { difference, omit, sum } from 'lodash';
import { correctClock } from './correctClock';
import { describeDashboards } from './dashboards';
import type { Evidence } from './Evidence';
import { fitToMachine } from './fitToMachine';
import { gather, gatherSlots } from './gather';
import { Jobs } from './Jobs';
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
const SPARE_MS = 10 * MINUTE;

function say(step: string): void {
  console.log(`${Math.round(process.uptime())} s: ${step}`);
}

function play(
  round: Round,
  seed: number,
  signal: AbortSignal,
): Promise<Evidence> {
  return withWorld(round, async world => {
    if (world.scratchDisk.means === 'prlimit') {
      console.log(
        "No tmpfs can be mounted, so a limit on the size of the children's files stands in for a full scratch disk.",
      );
    }
    const jobs = new Jobs(world, round, seed);
    say(`Inflicting ${sum(Object.values(round.faults))} faults`);
    const seen = await storm(
      world,
      round,
      planFaults(round, seed),
      jobs,
      signal,
    );
    say('Letting everything recover');
    await settle(world, signal);
    const slots = await gatherSlots(world);

    let correction: Evidence['correction'];
    if (round.faults['clock corrected']) {
      say('Setting the clock back');
      correction = await correctClock(world, round, jobs, signal);
      seen.struck.push('clock corrected');
      await settle(world, signal);
    }
    say('Shutting down');
    return {
      dashboards: describeDashboards(round),
      planned: round.faults,
      ...seen,
      ...jobs.seen,
      ...slots,
      correction,
      ...(await gather(world)),
    };
  });
}

async function main(interrupted: AbortSignal): Promise<number> {
  const { values: options } = parseArgs({
    options: {
      short: { type: 'boolean' },
      seed: { type: 'string' },
      'no-bucket': { type: 'boolean' },
      keep: { type: 'boolean' },
      report: { type: 'string' },
    },
  });
  const size = options.short ? SHORT : FULL;
  const faults = omit(size.faults, options['no-bucket'] ? 'bucket failed' : []);
  const { round, skipped } = await fitToMachine({ ...size, faults });
  const seed = options.seed ?? `${options.short ? SHORT_SEED : randomInt(1e9)}`;
  if (!/^\d{1,9}$/.test(seed)) {
    throw new Error('--seed takes a whole number of up to nine digits.');
  }
  console.log(
    `Chaos with --seed ${seed}: 3 replicas, ${round.dashboards} dashboards`,
  );
  const leftOut = difference(Object.keys(FULL.faults), Object.keys(faults));
  if (leftOut.length > 0) {
    console.log(`Not in this round: ${leftOut.join(', ')}`);
  }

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
  skipped.forEach(sentence => console.log(sentence));

  const failed = judgements.filter(
    ({ problems }) => problems.length > 0,
  ).length;
  const passed = judgements.length - failed;
  console.log(
    `${passed} of ${judgements.length} held, in ${Math.round(process.uptime())} s`,
  );
  if (options.keep) {
    console.log(`The evidence is in ${await keep(evidence)}`);
  }
  if (options.report) {
    await writeFile(
      options.report,
      JSON.stringify({ passed, failed, skipped: skipped.length }),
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
