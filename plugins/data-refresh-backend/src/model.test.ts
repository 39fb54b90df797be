import { groupBy, minBy, range } from 'lodash';
import { describeOnEachDatabase } from './__testUtils__/databases';
import { KINDS } from './__testUtils__/model/History';
import { BATCH, play } from './__testUtils__/model/play';
import { PROPERTIES } from './__testUtils__/model/properties';
import { STEPS } from './__testUtils__/model/steps';

/** Two batches: one spans a day with a fast clock, and the other several weeks. */
const QUICK_ROUND = BATCH + 20;

// SEED replays one history. HISTORIES plays that many from it, on SQLite alone.
const { HISTORIES, SEED } = process.env;
const first = Number(SEED ?? 0);
const seeds = range(
  first,
  first + Number(HISTORIES ?? (SEED ? 1 : QUICK_ROUND)),
);

const TO_BE_TRIED = [
  ...Object.keys(STEPS),
  ...KINDS.map(kind => `a run: ${kind}`),
  'a fast clock',
  ...PROPERTIES,
];

/** The shortest history for each kind of violation. */
function describeViolations(histories) {
  const kinds = groupBy(histories, ({ violation }) =>
    violation.replace(/\d+/g, ''),
  );
  return Object.values(kinds).map(kind => {
    const { seed, log } = minBy(kind, each => each.log.length);
    return [
      `${kind.length} of ${seeds.length} histories end like this, the first with seed ${kind[0].seed}.`,
      `To replay this one: SEED=${seed} npm test -- model.test`,
      ...log,
    ].join('\n');
  });
}

function suite(createDatabase) {
  const timeout = 120_000 + seeds.length * 1000;

  it(
    'show and say only what is true',
    async () => {
      const tally = {};
      const broken = [];
      const batches = groupBy(seeds, seed => Math.floor(seed / BATCH));
      for (const batch of Object.values(batches)) {
        broken.push(...(await play(await createDatabase(), batch, tally)));
      }
      if (HISTORIES) {
        process.stdout.write(`${JSON.stringify(tally, TO_BE_TRIED, 2)}\n`);
      }
      if (broken.length > 0) {
        throw new Error(describeViolations(broken).join('\n\n'));
      }

      const wanted = first === 0 && seeds.length >= BATCH ? TO_BE_TRIED : [];
      expect(wanted.filter(each => !tally[each])).toEqual([]);
    },
    timeout,
  );
}

describeOnEachDatabase('Random histories', suite, HISTORIES && 'SQLITE_3');
