const path = require('node:path');

const rootDir = path.resolve(__dirname, '../..');

/** @param {string[]} parts */
const fromRoot = (...parts) => path.join(rootDir, ...parts);

/**
 * Resolves a path that the user typed. npm runs scripts in the repository's
 * root, and keeps the folder that it was called from in INIT_CWD.
 *
 * @param {string} typed
 */
const fromCaller = typed => path.resolve(process.env.INIT_CWD ?? '.', typed);

const { DATA_DIR } = process.env;

/** Holds the example portal's databases and token. */
const dataDir = DATA_DIR ? fromCaller(DATA_DIR) : fromRoot('.data');

module.exports = { rootDir, dataDir, fromRoot, fromCaller };
