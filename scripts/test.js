// `npm test -- [--require-all] [path ...]`: sets everything up, then runs the
// Jest and browser tests and a short round of chaos. Paths narrow it to the Jest
// tests that match.
const { buildApp } = require('./lib/buildApp');
const { findChromium } = require('./lib/chromium');
const { installDependencies } = require('./lib/installDependencies');
const { main } = require('./lib/main');
const { findMysql, withMysql } = require('./lib/mysql');
const { findPostgres, withPostgres } = require('./lib/postgres');
const { performSteps } = require('./lib/steps');
const { summarize } = require('./lib/summarize');
const { runChaos, runJest, runPlaywright } = require('./lib/testRunners');
const { installToolchain } = require('./lib/toolchain');

const NO_POSTGRES =
  'the tests on PostgreSQL, which is not installed. Get it with `apt-get install postgresql` or `brew install postgresql`.';
const NO_MYSQL =
  'the tests of the mysql source, as neither MariaDB nor MySQL is installed. Get one with `apt-get install mariadb-server` or `brew install mariadb`.';
const NO_BROWSER =
  'the browser tests, as no Chromium or Chrome was found. Get one with `apt-get install chromium`, or set CHROMIUM_PATH.';

main(async args => {
  const requireAll = args.includes('--require-all');
  const filters = args.filter(arg => arg !== '--require-all');
  const wantsAll = filters.length === 0;
  const postgres = findPostgres();
  const mysql = findMysql();
  const chromium = wantsAll && findChromium();

  await performSteps([
    installToolchain,
    installDependencies,
    ...(chromium ? [buildApp] : []),
  ]);

  /** @param {Record<string, string>} [env] */
  const runJestWithMysql = env =>
    mysql
      ? withMysql(mysql, more => runJest(filters, { ...env, ...more }))
      : runJest(filters, env);

  /** @param {typeof runJestWithMysql} runTests */
  const besidePostgres = runTests =>
    postgres ? withPostgres(postgres, runTests) : runTests();

  // Side by side, since the browser tests spend much of their time waiting.
  const running = [
    besidePostgres(runJestWithMysql),
    ...(chromium ? [besidePostgres(env => runPlaywright(chromium, env))] : []),
  ];
  // If one fails, the other must still clean up.
  await Promise.allSettled(running);
  const outcomes = await Promise.all(running);
  // Alone, since on a busy machine too little happens in a short round to test anything.
  if (postgres && wantsAll) {
    outcomes.push(await runChaos(postgres));
  }
  const leftOut = [
    ...(postgres ? [] : [NO_POSTGRES]),
    ...(mysql ? [] : [NO_MYSQL]),
    ...(wantsAll && !chromium ? [NO_BROWSER] : []),
  ];
  return summarize(outcomes, leftOut, requireAll);
});
