const fs = require('node:fs');
const path = require('node:path');

const pathDirs = (process.env.PATH ?? '').split(path.delimiter);

/**
 * The first of the folders' files with one of these names.
 *
 * @param {string[]} names
 * @param {string[]} [moreDirs] Searched after the PATH
 */
function findProgram(names, moreDirs = []) {
  return [...pathDirs, ...moreDirs]
    .flatMap(dir => names.map(name => path.join(dir, name)))
    .find(file => fs.existsSync(file));
}

module.exports = { findProgram };
