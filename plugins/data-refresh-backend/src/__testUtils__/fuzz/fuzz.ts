/* eslint-disable jest/no-export -- this declares a test for the file that calls it */
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';

// SEED chooses the inputs, and INPUTS says how many each fuzzer tries.
const { SEED = 0, INPUTS } = process.env;

const LONGEST_INPUT_MS = 30_000;
const MOST_GROWTH_MB = 300;

const MOST_FAILURES = 10;

const peakMb = () => process.resourceUsage().maxRSS / 1024;

async function tryInput(check, input) {
  const before = peakMb();
  const ended = new AbortController();
  const hang = setTimeout(LONGEST_INPUT_MS, 'hang', { signal: ended.signal });
  const outcome = await Promise.race([check(input), hang]).finally(() =>
    ended.abort(),
  );
  expect(outcome).not.toBe('hang');
  expect(peakMb() - before).toBeLessThan(MOST_GROWTH_MB);
  return outcome;
}

/**
 * Declares a test that gives `check` seeded inputs, each under a cap on time
 * and on this process's memory. `check` throws, or names what became of the
 * input. Each of `outcomes` must come about, or the test would show too little.
 */
export function fuzz(name, { inputs, quickRound, outcomes }, setUp) {
  const numRuns = Number(INPUTS ?? quickRound);
  it(
    `${name}`,
    async () => {
      const check = await setUp();
      const tally = {};
      const failures = [];
      for (const [index, input] of fc
        .sample(inputs, { seed: Number(SEED), numRuns })
        .entries()) {
        const outcome = await tryInput(check, input).catch(error => {
          failures.push(
            `Input ${index} of SEED=${SEED}: ${error.message}\n${fc.stringify(input)}`,
          );
          return 'failed';
        });
        tally[outcome] = (tally[outcome] ?? 0) + 1;
        if (failures.length === MOST_FAILURES) {
          break;
        }
      }
      if (failures.length > 0) {
        throw new Error(failures.join('\n\n'));
      }
      if (INPUTS) {
        process.stdout.write(`${name}: ${JSON.stringify(tally)}\n`);
      }
      expect(Object.keys(tally)).toEqual(expect.arrayContaining(outcomes));
    },
    60_000 + numRuns * 2000,
  );
}
