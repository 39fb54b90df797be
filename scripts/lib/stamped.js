const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { rootDir } = require('./paths');

/**
 * @param {string[]} files
 * @param {string} salt
 */
function hashFiles(files, salt) {
  const hash = createHash('sha256').update(salt);
  for (const file of [...files].sort()) {
    hash.update(`\0${path.relative(rootDir, file)}\0`);
    hash.update(fs.readFileSync(file));
  }
  return hash.digest('hex');
}

/**
 * Makes a step that is done for as long as its inputs keep their content. The
 * stamp lives in the step's output folder, so deleting that undoes the step.
 *
 * @param {Omit<import('./steps').Step, 'isDone'> & {
 *   outputDir: string,
 *   inputFiles: () => string[],
 *   toolVersion?: () => string,
 * }} step
 * @returns {import('./steps').Step}
 */
function stamped({ outputDir, inputFiles, toolVersion, ...step }) {
  const stampFile = path.join(outputDir, '.setup-stamp');
  const currentStamp = () => hashFiles(inputFiles(), toolVersion?.() ?? '');
  return {
    ...step,
    isDone: () =>
      fs.existsSync(stampFile) &&
      fs.readFileSync(stampFile, 'utf8') === currentStamp(),
    async perform(exec) {
      // Taken first, so that an edit made meanwhile is not recorded as done.
      const stamp = currentStamp();
      fs.rmSync(stampFile, { force: true });
      await step.perform(exec);
      fs.writeFileSync(stampFile, stamp);
    },
  };
}

module.exports = { stamped };
