const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { fromRoot, rootDir } = require('./paths');
const { readManifest } = require('./workspaces');

/** Release 0.1.0. */
const COMMIT = '6d2ce7af0bb726f6aa02cc754cefbc66d4b5ead9';
const PLUGINS = ['backend', 'common', 'node'].map(
  name => `plugins/data-refresh-${name}`,
);
/** It finds a plugin's migrations from its own place on disk. */
const PLUGIN_API = 'node_modules/@backstage/backend-plugin-api';

const releaseDir = fromRoot('.toolchain/release');

/** A shallow clone or an archive does not have it. */
function historyHasRelease() {
  const args = ['cat-file', '-e', COMMIT];
  return spawnSync('git', args, { cwd: rootDir }).status === 0;
}

/**
 * Puts the released backend where it runs on this checkout's dependencies.
 *
 * @type {import('./steps').Step}
 */
const unpackRelease = {
  title: 'Taking release 0.1.0 from the git history',
  advice: 'This needs git and tar.',
  // It takes a moment, and the copy below must follow the dependencies.
  isDone: () => false,
  async perform(exec) {
    const archive = path.join(releaseDir, 'release.tar');
    fs.rmSync(releaseDir, { recursive: true, force: true });
    fs.cpSync(fromRoot(PLUGIN_API), path.join(releaseDir, PLUGIN_API), {
      recursive: true,
    });
    await exec('git', ['archive', `--output=${archive}`, COMMIT, ...PLUGINS]);
    await exec('tar', ['-xf', archive, '-C', releaseDir]);
    for (const dir of PLUGINS.map(each => path.join(releaseDir, each))) {
      const { name } = readManifest(dir);
      fs.symlinkSync(dir, path.join(releaseDir, 'node_modules', name));
    }
  },
};

module.exports = { historyHasRelease, releaseDir, unpackRelease };
