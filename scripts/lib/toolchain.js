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
};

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

module.exports = {
  installToolchain,
  node,
  ownNodeDir: usesOwnNode ? nodeDir : undefined,
  toolchainEnv,
  yarn,
};
