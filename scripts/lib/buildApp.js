const fs = require('node:fs');
const path = require('node:path');
const { fromRoot } = require('./paths');
const { stamped } = require('./stamped');
const { node, toolchainEnv, yarn } = require('./toolchain');
const { readManifest, workspaceDirs } = require('./workspaces');

const BUNDLED_ROLE = /^(frontend|web-library|common-library)/;
const NOT_BUNDLED = /^(node_modules|dist|coverage)$|\.test\./;

// Named so that local config stays out of the bundle: the backend injects it.
const configFile = fromRoot('app-config.yaml');

/**
 * @param {string} dir
 * @returns {string[]}
 */
function sourceFiles(dir) {
  return fs
    .readdirSync(dir, { withFileTypes: true })
    .filter(entry => !NOT_BUNDLED.test(entry.name))
    .flatMap(entry => {
      const file = path.join(dir, entry.name);
      return entry.isDirectory() ? sourceFiles(file) : [file];
    });
}

const buildApp = stamped({
  title: 'Building the app',
  advice: 'The output above names the cause.',
  outputDir: fromRoot('packages/app/dist'),
  inputFiles: () => [
    configFile,
    fromRoot('yarn.lock'),
    ...workspaceDirs()
      .filter(dir => BUNDLED_ROLE.test(readManifest(dir).backstage.role))
      .flatMap(sourceFiles),
  ],
  perform: exec =>
    exec(node, [yarn, 'workspace', 'app', 'build', '--config', configFile], {
      env: toolchainEnv,
    }),
});

module.exports = { buildApp };
