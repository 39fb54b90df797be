// `npm run bench` and `npm run chaos`: set everything up, then run that trial.
const { installDependencies } = require('./lib/installDependencies');
const { main, PlainError } = require('./lib/main');
const { findPostgres } = require('./lib/postgres');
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
  await performSteps([installToolchain, installDependencies]);
  return runTrial(postgres, trial, args);
});
