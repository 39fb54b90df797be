// A child process of the `checks` benchmark. It installs Soda Core and dbt,
// and sends the variables to run each under, or `{ needs }` if it cannot.
const { main } = require('../lib/main');
const { performSteps } = require('../lib/steps');
const { findPython, installPart, partEnv } = require('./python');

/** @type {[number, number]} */
const pythons = [11, 13];

main(async () => {
  if (!findPython(pythons)) {
    process.send?.({ needs: 'Python 3.11 to 3.13 with venv' });
    return 0;
  }
  const steps = ['soda', 'dbt'].map(name => installPart({ name, pythons }));
  await performSteps(steps.filter(step => !step.isDone()));
  process.send?.({ soda: partEnv('soda'), dbt: partEnv('dbt') });
  return 0;
});
