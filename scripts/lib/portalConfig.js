const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { parseArgs } = require('node:util');
const { PlainError } = require('./main');
const { dataDir, fromCaller, fromRoot } = require('./paths');
const { node, toolchainEnv } = require('./toolchain');

/** The portal runs in packages/backend, so a relative DATA_DIR is fixed here. */
const portalEnv = {
  ...toolchainEnv,
  ...(process.env.DATA_DIR && { DATA_DIR: dataDir }),
};

/** @param {string[]} args */
function parseExtraFiles(args) {
  try {
    const { values } = parseArgs({
      args,
      options: { config: { type: 'string', multiple: true } },
    });
    return (values.config ?? []).map(fromCaller);
  } catch (error) {
    throw new PlainError(
      `${/** @type {Error} */ (error).message}\nThe only option is --config <file>, which may be repeated.`,
    );
  }
}

/**
 * The user's own `--config` arguments, with their paths resolved.
 *
 * @param {string[]} args The user's command line
 */
function extraConfigArgs(args) {
  const files = parseExtraFiles(args);
  const missing = files.find(file => !fs.existsSync(file));
  if (missing) {
    throw new PlainError(`There is no config file at ${missing}`);
  }
  return files.flatMap(file => ['--config', file]);
}

/**
 * The `--config` arguments for Backstage, of which later ones win.
 *
 * @param {string[]} args The user's command line
 * @param {string[]} [modeFiles] Laid over the defaults, under the user's own
 */
function configArgs(args, modeFiles = []) {
  return [
    fromRoot('app-config.yaml'),
    fromRoot('packages/app/app-config.yaml'),
    fromRoot('scripts/app-config.token.yaml'),
    ...modeFiles,
    ...[fromRoot('app-config.local.yaml')].filter(fs.existsSync),
  ]
    .flatMap(file => ['--config', file])
    .concat(extraConfigArgs(args));
}

/**
 * Where the portal will be, and whether it takes the token that we wrote. Any
 * config file can change that, so Backstage's own loader is asked.
 *
 * @param {string[]} config From `configArgs`
 * @returns {{ appUrl: string, backendUrl: string, backendPort: number, takesToken: boolean }}
 */
function readAddresses(config) {
  const { status, stdout, stderr } = spawnSync(
    node,
    [require.resolve('./printAddresses'), ...config],
    { env: portalEnv, encoding: 'utf8' },
  );
  if (status !== 0) {
    throw new PlainError(`The config could not be read. ${stderr.trim()}`);
  }
  return JSON.parse(stdout);
}

module.exports = { configArgs, extraConfigArgs, portalEnv, readAddresses };
