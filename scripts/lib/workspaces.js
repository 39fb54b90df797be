const fs = require('node:fs');
const path = require('node:path');
const { fromRoot } = require('./paths');

const NOT_BUILT = /^(node_modules|dist|coverage)$|\.test\./;

/** @param {string} dir */
function readManifest(dir) {
  return JSON.parse(fs.readFileSync(path.join(dir, 'package.json'), 'utf8'));
}

/** The folder of each of the repository's packages. */
function workspaceDirs() {
  return ['packages', 'plugins']
    .flatMap(parent =>
      fs.readdirSync(fromRoot(parent)).map(name => fromRoot(parent, name)),
    )
    .filter(dir => fs.existsSync(path.join(dir, 'package.json')));
}

/** The folders of the packages that are published. */
function pluginDirs() {
  return workspaceDirs().filter(
    dir => path.dirname(dir) === fromRoot('plugins'),
  );
}

/**
 * The files that a package's build depends on.
 *
 * @param {string} dir
 * @returns {string[]}
 */
function sourceFiles(dir) {
  return fs
    .readdirSync(dir, { withFileTypes: true })
    .filter(entry => !NOT_BUILT.test(entry.name))
    .flatMap(entry => {
      const file = path.join(dir, entry.name);
      return entry.isDirectory() ? sourceFiles(file) : [file];
    });
}

module.exports = { pluginDirs, readManifest, sourceFiles, workspaceDirs };
