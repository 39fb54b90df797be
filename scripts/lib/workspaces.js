const fs = require('node:fs');
const path = require('node:path');
const { fromRoot } = require('./paths');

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

module.exports = { readManifest, workspaceDirs };
