const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { interrupted } = require('./main');
const { run } = require('./run');
const { runTrial } = require('./runTrial');
const { node, toolchainEnv } = require('./toolchain');
const { fromRoot } = require('./paths');

/**
 * @typedef {object} Outcome
 * @property {number} passed
 * @property {number} failed
 * @property {number} skipped
 * @property {string[]} problems Failures that are not those of a test
 */

/**
 * Runs a test runner, and counts from the JSON report that it writes.
 *
 * @template Report
 * @param {string} name
 * @param {(reportFile: string) => Promise<number>} start
 * @param {(report: Report) => Outcome} count
 * @returns {Promise<Outcome>}
 */
async function runAndCount(name, start, count) {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'data-refresh-report-'));
  const reportFile = path.join(dir, 'report.json');
  try {
    const code = await start(reportFile);
    interrupted.throwIfAborted();
    if (!fs.existsSync(reportFile)) {
      const problems = [`${name} left no report`];
      return { passed: 0, failed: 0, skipped: 0, problems };
    }
    const outcome = count(JSON.parse(fs.readFileSync(reportFile, 'utf8')));
    if (code !== 0 && outcome.failed + outcome.problems.length === 0) {
      outcome.problems.push(`${name} ended with exit code ${code}`);
    }
    return outcome;
  } finally {
    fs.rmSync(dir, { recursive: true, force: true });
  }
}

/**
 * @param {import('@jest/test-result').FormattedTestResults & {
 *   numTodoTests: number
 * }} report
 * @returns {Outcome}
 */
const countJest = report => ({
  passed: report.numPassedTests,
  failed: report.numFailedTests,
  skipped: report.numPendingTests + report.numTodoTests,
  problems: report.testResults
    .filter(suite => suite.status === 'failed')
    .filter(suite => !suite.assertionResults.some(t => t.status === 'failed'))
    .map(suite => `${path.relative(fromRoot(), suite.name)} could not be run`),
});

/**
 * @param {import('@playwright/test/reporter').JSONReport} report
 * @returns {Outcome}
 */
const countPlaywright = ({ stats, errors }) => ({
  passed: stats.expected + stats.flaky,
  failed: stats.unexpected,
  skipped: stats.skipped,
  problems: errors.map(error => `Playwright: ${error.message?.split('\n')[0]}`),
});

/**
 * @param {string[]} filters Patterns for the paths of the tests to run
 * @param {Record<string, string>} [databaseEnv]
 */
function runJest(filters, databaseEnv) {
  /** @param {string} reportFile */
  const start = reportFile =>
    run(
      node,
      [
        fromRoot('node_modules/.bin/backstage-cli'),
        'repo',
        'test',
        '--watchAll=false',
        '--passWithNoTests=false',
        '--maxWorkers=2',
        '--workerIdleMemoryLimit=1600M',
        '--testTimeout=60000',
        '--json',
        `--outputFile=${reportFile}`,
        ...filters,
      ],
      {
        env: {
          ...toolchainEnv,
          ...databaseEnv,
          BACKSTAGE_TEST_DISABLE_DOCKER: '1',
        },
      },
    );
  return runAndCount('Jest', start, countJest);
}

/**
 * @param {string} chromiumPath
 * @param {Record<string, string>} [databaseEnv]
 */
function runPlaywright(chromiumPath, databaseEnv) {
  /** @param {string} reportFile */
  const start = reportFile =>
    run(
      node,
      [
        fromRoot('node_modules/.bin/playwright'),
        'test',
        '--reporter=list,json',
      ],
      {
        env: {
          ...toolchainEnv,
          ...databaseEnv,
          CHROMIUM_PATH: chromiumPath,
          PLAYWRIGHT_JSON_OUTPUT_FILE: reportFile,
        },
      },
    );
  return runAndCount('Playwright', start, countPlaywright);
}

/**
 * The short round of `npm run chaos`, in which each invariant counts as a test.
 *
 * @param {string} postgres From `findPostgres`
 */
function runChaos(postgres) {
  /** @param {string} reportFile */
  const start = reportFile =>
    runTrial(postgres, 'chaos', ['--short', `--report=${reportFile}`]);
  /** @param {Omit<Outcome, 'problems'>} counts */
  const count = counts => ({ ...counts, problems: [] });
  return runAndCount('The chaos round', start, count);
}

module.exports = { runChaos, runJest, runPlaywright };
