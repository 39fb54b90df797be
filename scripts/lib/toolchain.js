const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { fromRoot, rootDir } = require('./paths');
const { readManifest } = require('./workspaces');

const SUPPORTED_NODES = [22, 24];
const FALLBACK_NODE = 24;

const platform = `${process.platform}-${process.arch}`;
const nodePackage =
  platform === 'darwin-arm64' ? `node-bin-${platform}` : `node-${platform}`;
const yarnVersion = readManifest(rootDir).packageManager.split(/[@+]/)[1];

const modulesDir = fromRoot('.toolchain/node_modules');
const nodeDir = path.join(modulesDir, nodePackage);
const yarnDir = path.join(modulesDir, '@yarnpkg/cli-dist');

// Once installed it stays in use, as the native modules were compiled for it.
const usesOwnNode =
  fs.existsSync(nodeDir) ||
  !SUPPORTED_NODES.includes(parseInt(process.versions.node, 10));

/** A Node that Backstage supports. */
const node = usesOwnNode ? path.join(nodeDir, 'bin/node') : process.execPath;

/** Yarn's entry point, to be run with `node`. */
const yarn = path.join(yarnDir, 'bin/yarn.js');

/** The environment in which `node` and `yarn` mean the two above. */
const toolchainEnv = {
  ...process.env,
  PATH: [path.join(modulesDir, '.bin'), process.env.PATH].join(path.delimiter),
  // Native modules must compile against the headers of the Node that loads them.
  ...(usesOwnNode && { npm_config_nodedir: nodeDir }),
};

/** The same, for installing: Yarn does not read npm's choice of registry. */
function installEnv() {
  const registry = execFileSync('npm', ['config', 'get', 'registry'], {
    encoding: 'utf8',
  }).trim();
  return {
    YARN_NPM_REGISTRY_SERVER: registry,
    YARN_UNSAFE_HTTP_WHITELIST: new URL(registry).hostname,
    ...toolchainEnv,
  };
}

/** @type {import('./steps').Step} */
const installToolchain = {
  title: `Installing ${usesOwnNode ? `Node ${FALLBACK_NODE} and ` : ''}Yarn`,
  advice: 'Check that npm can reach its registry.',
  isDone: () =>
    fs.existsSync(node) &&
    fs.existsSync(yarn) &&
    readManifest(yarnDir).version === yarnVersion,
  perform: exec =>
    exec('npm', [
      'install',
      '--no-save',
      '--ignore-scripts',
      `--prefix=${path.dirname(modulesDir)}`,
      `@yarnpkg/cli-dist@${yarnVersion}`,
      ...(usesOwnNode ? [`${nodePackage}@${FALLBACK_NODE}`] : []),
    ]),
};

module.exports = { installEnv, installToolchain, node, toolchainEnv, yarn };
