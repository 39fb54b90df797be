const { fromRoot } = require('./paths');
const { withPostgres } = require('./postgres');
const { run } = require('./run');
const { FROM_SOURCE } = require('./runBackend');
const { node, toolchainEnv } = require('./toolchain');

/**
 * Runs one of `packages/trials` beside two throw-away servers: one for the
 * plugin's own database, and one as a source.
 *
 * @param {string} postgres From `findPostgres`
 * @param {string} trial
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [tools] Where the trial finds what else it can use
 * @returns {Promise<number>} the exit code
 */
function runTrial(postgres, trial, args, tools) {
  /** @param {(url: string) => Promise<number>} body */
  const withServer = body =>
    withPostgres(postgres, env => body(Object.values(env)[0]), {
      durable: true,
    });

  return withServer(TRIAL_DATABASE_URL =>
    withServer(TRIAL_SOURCE_URL =>
      run(node, [...FROM_SOURCE, `src/${trial}/main.ts`, ...args], {
        cwd: fromRoot('packages/trials'),
        env: {
          ...toolchainEnv,
          ...tools,
          TRIAL_DATABASE_URL,
          TRIAL_SOURCE_URL,
        },
        stopsItsChildren: true,
      }),
    ),
  );
}

module.exports = { runTrial };
