// `npm run test:interop -- [--require-all] [part ...]`: installs real tools,
// starts them on loopback, and runs each one's `<part>.interop.test.ts`.
const { airflow } = require('./interop/airflow');
const { bigquery } = require('./interop/bigquery');
const { estate } = require('./interop/estate');
const { findPython, installPart, partEnv } = require('./interop/python');
const { s3 } = require('./interop/s3');
const { snowflake } = require('./interop/snowflake');
const { superset } = require('./interop/superset');
const { trino } = require('./interop/trino');
const { installDependencies } = require('./lib/installDependencies');
const { PlainError, main } = require('./lib/main');
const { findPostgres, withPostgres } = require('./lib/postgres');
const { performSteps } = require('./lib/steps');
const { summarize } = require('./lib/summarize');
const { runJest } = require('./lib/testRunners');
const { installToolchain } = require('./lib/toolchain');

/**
 * @typedef {import('./lib/testRunners').Outcome} Outcome
 *
 * @typedef {object} Part Its packages are pinned in `interop/<name>/requirements.txt`
 * @property {string} name
 * @property {string[]} [uses] It has no packages of its own, and needs those of these parts
 * @property {[number, number]} [pythons] The oldest and newest Python 3 that it runs on
 * @property {import('./lib/steps').Step} [install] For a tool that is no Python package
 * @property {() => string | undefined} [needs] What else this machine lacks for it
 * @property {string[]} [skip] Patterns for the names of shared tests that do not apply to it
 * @property {boolean} [needsPostgres] Its tests get a throw-away server
 * @property {(
 *   env: Record<string, string>,
 *   test: (moreEnv: Record<string, string>) => Promise<Outcome>,
 * ) => Promise<Outcome>} [serve] Keeps the tool running while `test` does
 */

/** @type {Part[]} */
const PARTS = [
  airflow,
  { name: 'dbt', pythons: [11, 13], needsPostgres: true },
  { name: 'openlineage', pythons: [11, 13], needsPostgres: true },
  superset,
  snowflake,
  bigquery,
  estate,
  s3,
  trino,
];

/** @param {Part} part */
function whyLeftOut({ name, pythons, needs, needsPostgres }) {
  const lacking = needs?.();
  if (lacking) {
    return `${name}, which needs ${lacking}`;
  }
  if (pythons && !findPython(pythons)) {
    return `${name}, which needs Python 3.${pythons[0]} to 3.${pythons[1]} with its venv module. Get it with \`apt-get install python3-venv\` or \`brew install python@3.${pythons[1]}\`.`;
  }
  return needsPostgres && !findPostgres()
    ? `${name}, which needs PostgreSQL. Get it with \`apt-get install postgresql\` or \`brew install postgresql\`.`
    : undefined;
}

/** @param {Part} part */
function runPart({ name, skip, needsPostgres, serve }) {
  /** @param {Record<string, string>} [databaseEnv] */
  const start = databaseEnv => {
    const env = { ...partEnv(name), ...databaseEnv };
    /** @param {Record<string, string>} [moreEnv] */
    const test = moreEnv =>
      runJest(
        [
          `/${name}\\.interop\\.test\\.ts$`,
          // Replaces the pattern in package.json that hides these files.
          '--testPathIgnorePatterns=/node_modules/',
          ...(skip ? [`--testNamePattern=^(?!.*(${skip.join('|')}))`] : []),
        ],
        { ...env, ...moreEnv },
      );
    return serve ? serve(env, test) : test();
  };
  const postgres = needsPostgres && findPostgres();
  return postgres ? withPostgres(postgres, start) : start();
}

main(async args => {
  const requireAll = args.includes('--require-all');
  const asked = args.filter(arg => arg !== '--require-all');
  const names = PARTS.map(({ name }) => name);
  const unknown = asked.find(name => !names.includes(name));
  if (unknown) {
    throw new PlainError(
      `There is no part "${unknown}". The parts are: ${names.join(', ')}`,
    );
  }
  const wanted = PARTS.filter(
    ({ name }) => asked.length === 0 || asked.includes(name),
  );
  const parts = wanted.filter(part => !whyLeftOut(part));
  const installed = parts.flatMap(({ name, uses }) => uses ?? name);

  await performSteps([
    installToolchain,
    installDependencies,
    ...PARTS.filter(({ name }) => installed.includes(name)).flatMap(
      ({ name, pythons, install }) =>
        pythons ? installPart({ name, pythons }) : (install ?? []),
    ),
  ]);
  const outcomes = [];
  for (const part of parts) {
    console.log(`\n== ${part.name}`);
    outcomes.push(await runPart(part));
  }
  const leftOut = wanted.flatMap(part => whyLeftOut(part) ?? []);
  return summarize(outcomes, leftOut, requireAll);
});
