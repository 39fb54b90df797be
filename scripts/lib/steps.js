const fs = require('node:fs');
const path = require('node:path');
const { PlainError, interrupted } = require('./main');
const { fromRoot } = require('./paths');
const { run } = require('./run');

const LOG_FILE = fromRoot('.toolchain/setup.log');
const LOG_LINES_SHOWN = 30;

/**
 * @typedef {(
 *   command: string,
 *   args: string[],
 *   options?: import('./run').RunOptions,
 * ) => Promise<void>} Exec
 *
 * @typedef {object} Step
 * @property {string} title
 * @property {string} advice What to try when it fails
 * @property {() => boolean} isDone
 * @property {(exec: Exec) => Promise<void>} perform
 */

/**
 * Gives a step a way to run commands whose output is shown only if they fail.
 *
 * @param {Step} step
 * @returns {Exec}
 */
function quietExec(step) {
  return async (command, args, options) => {
    fs.mkdirSync(path.dirname(LOG_FILE), { recursive: true });
    const log = fs.openSync(LOG_FILE, 'w');
    const code = await run(command, args, {
      ...options,
      stdio: ['ignore', log, log],
    }).finally(() => fs.closeSync(log));
    interrupted.throwIfAborted();
    if (code !== 0) {
      const lines = fs.readFileSync(LOG_FILE, 'utf8').trimEnd().split('\n');
      throw new PlainError(
        [
          ...lines.slice(-LOG_LINES_SHOWN),
          '',
          `${step.title} failed. ${step.advice}`,
          `The whole output is in ${LOG_FILE}`,
        ].join('\n'),
      );
    }
  };
}

/**
 * Performs the steps that are not done yet, with a numbered line for each.
 *
 * @param {Step[]} steps
 */
async function performSteps(steps) {
  for (const [index, step] of steps.entries()) {
    process.stdout.write(`[${index + 1}/${steps.length}] ${step.title} ...`);
    if (step.isDone()) {
      console.log(' already done');
      continue;
    }
    const startedAt = Date.now();
    const ticker = setInterval(() => process.stdout.write('.'), 5000);
    await step.perform(quietExec(step)).finally(() => clearInterval(ticker));
    console.log(` done in ${Math.ceil((Date.now() - startedAt) / 1000)} s`);
  }
}

module.exports = { performSteps };
