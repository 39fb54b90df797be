const { fromRoot } = require('./paths');
const { stamped } = require('./stamped');
const { node, toolchainEnv, yarn } = require('./toolchain');
const { readManifest, sourceFiles, workspaceDirs } = require('./workspaces');

const BUNDLED_ROLE = /^(frontend|web-library|common-library)/;

// Named so that local config stays out of the bundle: the backend injects it.
const configFile = fromRoot('app-config.yaml');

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
