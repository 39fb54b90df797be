// `npm run bench` and `npm run chaos`: set everything up, then run that trial.
const { findProgram } = require('./lib/findProgram');
const { installDependencies } = require('./lib/installDependencies');
const { main, PlainError } = require('./lib/main');
const { findPostgres } = require('./lib/postgres');
const {
  historyHasRelease,
  releaseDir,
  unpackRelease,
} = require('./lib/release');
const { runTrial } = require('./lib/runTrial');
const { performSteps } = require('./lib/steps');
const { installToolchain } = require('./lib/toolchain');

main(async ([trial, ...args]) => {
  const postgres = findPostgres();
  if (!postgres) {
    throw new PlainError(
      'This needs PostgreSQL. Get it with `apt-get install postgresql` or `brew install postgresql`.',
    );
  }
  const upgrades =
    trial === 'chaos' && !args.includes('--short') && historyHasRelease();
  await performSteps([
    installToolchain,
    installDependencies,
    ...(upgrades ? [unpackRelease] : []),
  ]);
  return runTrial(postgres, trial, args, {
    TRIAL_RELEASE: upgrades ? releaseDir : undefined,
    TRIAL_PGBOUNCER: findProgram(['pgbouncer'], ['/usr/sbin']),
  });
});
