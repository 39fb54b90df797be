/**
 * Prints what did not run and the closing count, and returns the exit code.
 *
 * @param {import('./testRunners').Outcome[]} outcomes
 * @param {string[]} leftOut What this machine could not run
 * @param {boolean} requireAll Whether anything that did not run is a failure
 */
function summarize(outcomes, leftOut, requireAll) {
  /** @param {'passed' | 'failed' | 'skipped'} key */
  const total = key => outcomes.reduce((sum, outcome) => sum + outcome[key], 0);
  const problems = outcomes.flatMap(outcome => outcome.problems);
  const skipped = total('skipped');
  const notRun = leftOut.length + skipped;
  const failed = total('failed') + problems.length + (requireAll ? notRun : 0);

  const notes = [
    ...problems.map(problem => `Failed: ${problem}`),
    ...leftOut.map(part => `Left out: ${part}`),
  ];
  if (skipped > 0) {
    notes.push(`Skipped tests: ${skipped}`);
  }
  if (requireAll && notRun > 0) {
    notes.push('With --require-all, whatever did not run counts as failed.');
  }
  console.log(['', ...notes].join('\n'));
  console.log(`${total('passed')} passed, ${failed} failed`);
  return failed === 0 ? 0 : 1;
}

module.exports = { summarize };
