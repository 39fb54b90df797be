const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { rootDir } = require('./paths');
const { ownNodeDir, toolchainEnv } = require('./toolchain');

/**
 * Gives `body` the environment in which Yarn can fetch and compile packages.
 *
 * @template T
 * @param {(env: NodeJS.ProcessEnv) => Promise<T>} body
 */
async function withInstallEnv(body) {
  const registry = execFileSync('npm', ['config', 'get', 'registry'], {
    // npm refuses this command in a workspace's folder.
    cwd: rootDir,
    encoding: 'utf8',
  }).trim();
  const env = {
    // Yarn does not read npm's choice of registry.
    YARN_NPM_REGISTRY_SERVER: registry,
    YARN_UNSAFE_HTTP_WHITELIST: new URL(registry).hostname,
    // Has node-gyp compile on every core.
    JOBS: 'max',
    ...toolchainEnv,
  };
  if (!ownNodeDir) {
    return body(env);
  }

  // Native modules must compile against the headers of the Node that loads
  // them. They are linked to, as node-gyp fails on a space in their path.
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'data-refresh-headers-'));
  const link = path.join(dir, 'node');
  try {
    fs.symlinkSync(ownNodeDir, link);
    return await body({ ...env, npm_config_nodedir: link });
  } finally {
    fs.rmSync(dir, { recursive: true });
  }
}

module.exports = { withInstallEnv };
