// A child process of the benchmark. It sends `{ env }` once Trino runs, or
// `{ needs }` if it cannot, and stops the server when its parent disconnects.
const { once } = require('node:events');
const { interrupted, main } = require('../../lib/main');
const { performSteps } = require('../../lib/steps');
const { withTrino } = require('.');
const { installTrino, whatTrinoNeeds } = require('./install');

main(async () => {
  const released = once(process, 'disconnect', { signal: interrupted }).catch(
    () => {},
  );
  /** @param {object} message */
  const tell = async message => {
    process.send?.(message);
    await released;
    return 0;
  };
  const needs = whatTrinoNeeds();
  if (needs) {
    return tell({ needs });
  }
  if (!installTrino.isDone()) {
    await performSteps([installTrino]);
  }
  return withTrino(env => tell({ env }));
});
