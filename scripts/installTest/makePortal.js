const fs = require('node:fs');
const { fromRoot } = require('../lib/paths');
const { swap } = require('./manual');

/** @typedef {import('./Portal').Portal} Portal */

const CREATE_APP = '@backstage/create-app@0.9.2';

/** Has one process serve the app on the test's port, with the test's entities. */
const CONFIG_CHANGES = [
  ['localhost:3000', 'localhost:${PORT}'],
  ['localhost:7007', 'localhost:${PORT}'],
  ['    port: 7007', '    host: 127.0.0.1\n    port: ${PORT}'],
  ['../../examples/entities.yaml', '../../catalog-info.yaml'],
];

/**
 * The smallest portal, on the versions that this repository is built with.
 *
 * @param {Portal} portal
 */
async function copyBarePortal(portal) {
  portal.reset(fromRoot('install-test/portal'));
  fs.copyFileSync(fromRoot('yarn.lock'), portal.path('yarn.lock'));
}

/**
 * A new user's portal, on whichever versions its ranges allow today.
 *
 * @param {Portal} portal
 * @param {string[]} options For create-app
 */
async function runCreateApp(portal, ...options) {
  const created = portal.path('created');
  try {
    await portal.sh(
      `BACKSTAGE_APP_NAME=portal npx --yes ${CREATE_APP} --path created --skip-install ${options.join(' ')}`,
    );
    fs.rmSync(portal.path('created/.git'), { recursive: true, force: true });
    portal.reset(created);
  } finally {
    fs.rmSync(created, { recursive: true, force: true });
  }
  for (const [part, replacement] of CONFIG_CHANGES) {
    portal.edit('app-config.yaml', text => swap(text, part, replacement));
  }
}

module.exports = { copyBarePortal, runCreateApp };
