const { fromRoot } = require('./paths');
const { portalEnv } = require('./portalConfig');
const { run } = require('./run');
const { node } = require('./toolchain');

const FROM_SOURCE = [
  '--enable-source-maps',
  '--require',
  '@backstage/cli/config/nodeTransform.cjs',
];

/**
 * Runs a backend from its source.
 *
 * @param {string} entry In packages/backend
 * @param {string[]} config Its `--config` arguments
 * @returns {Promise<number>} the exit code
 */
function runBackend(entry, config) {
  return run(node, [...FROM_SOURCE, entry, ...config], {
    cwd: fromRoot('packages/backend'),
    env: portalEnv,
    // The channel closes if this script is killed, and the backend then stops.
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    stopsItsChildren: true,
  });
}

module.exports = { FROM_SOURCE, runBackend };
