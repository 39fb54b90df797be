// `npm run test:install -- [round ...] [--dir <folder>]`: follows
// docs/install.md in portals outside this checkout.
const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { randomBytes } = require('node:crypto');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { parseArgs } = require('node:util');
const {
  declareDashboard,
  installFromGit,
  installFromTarballs,
  placeLegacyParts,
  showBanner,
  upgradeNewPortal,
} = require('./installTest/followManual');
const { copyBarePortal, runCreateApp } = require('./installTest/makePortal');
const { snippets } = require('./installTest/manual');
const { Portal } = require('./installTest/Portal');
const { findChromium } = require('./lib/chromium');
const { installDependencies } = require('./lib/installDependencies');
const { PlainError, main } = require('./lib/main');
const { packPlugins, packagesDir } = require('./lib/packPlugins');
const { fromCaller, fromRoot } = require('./lib/paths');
const { findFreePort } = require('./lib/ports');
const { findPostgres, withPostgres } = require('./lib/postgres');
const { performSteps } = require('./lib/steps');
const { installToolchain } = require('./lib/toolchain');
const { waitForOk } = require('./lib/waitForOk');
const { withInstallEnv } = require('./lib/withInstallEnv');

const BACKEND = 'backstage-plugin-data-refresh-backend';
/** Marks a folder as one that this test may overwrite. */
const MARKER = '.install-test';
const START_LIMIT_MS = 180_000;
const ORDERS = 'create table orders as select current_date as day';
const AWAIT_PROJECT = `
for _ in $(seq 60); do
  data-refresh status --json | grep -q resource:roastery/ && exit
  sleep 1
done
exit 1`;

/**
 * @typedef {object} Round
 * @property {string} folder Rounds in one folder share its compiled dependencies
 * @property {(portal: Portal) => Promise<void>} install
 * @property {import('./installTest/lookInBrowser').Screen[]} screens
 */

/** @type {Record<string, Round>} */
const ROUNDS = {
  tarballs: {
    folder: 'bare',
    async install(portal) {
      await copyBarePortal(portal);
      await installFromTarballs(portal);
    },
    screens: ['page', 'card', 'tab'],
  },
  git: {
    folder: 'bare',
    async install(portal) {
      await copyBarePortal(portal);
      await installFromGit(portal);
    },
    screens: ['page', 'card', 'tab'],
  },
  'create-app': {
    folder: 'create-app',
    async install(portal) {
      await runCreateApp(portal);
      await upgradeNewPortal(portal);
      await installFromTarballs(portal, ['projects']);
      showBanner(portal);
      // This widget of the template throws when it cannot reach the internet.
      portal.insertBefore(
        'app-config.yaml',
        '    - page:home:',
        '    - home-page-widget:home/random-joke: false\n',
      );
    },
    screens: ['page', 'card', 'tab', 'banner', 'added-widget'],
  },
  legacy: {
    folder: 'create-app',
    async install(portal) {
      await runCreateApp(portal, '--legacy');
      await upgradeNewPortal(portal);
      await installFromTarballs(portal, ['projects']);
      placeLegacyParts(portal);
    },
    screens: ['page', 'card', 'tab', 'banner', 'widget'],
  },
};

/**
 * @param {string} dir
 * @param {string} warehouseUrl
 * @param {NodeJS.ProcessEnv} env
 */
async function createPortal(dir, warehouseUrl, env) {
  const port = await findFreePort();
  const globalDir = path.join(dir, 'global');
  fs.mkdirSync(dir, { recursive: true });
  return new Portal(dir, {
    ...env,
    DATA_REFRESH_TOKEN: randomBytes(24).toString('hex'),
    DATA_REFRESH_URL: `http://localhost:${port}`,
    GIT_AUTHOR_NAME: 'Test',
    GIT_AUTHOR_EMAIL: 'test@example.com',
    GIT_COMMITTER_NAME: 'Test',
    GIT_COMMITTER_EMAIL: 'test@example.com',
    PACKAGES: packagesDir,
    PATH: [path.join(globalDir, 'bin'), env.PATH].join(path.delimiter),
    PORT: String(port),
    SCARF_ANALYTICS: 'false',
    WAREHOUSE_URL: warehouseUrl,
    YARN_ENABLE_IMMUTABLE_INSTALLS: 'false',
    YARN_ENABLE_TELEMETRY: 'false',
    // Otherwise `yarn add` asks a search service outside the registry for types.
    YARN_TS_ENABLE_AUTO_TYPES: 'false',
    // Keeps `npm install --global` inside the folder.
    npm_config_global_prefix: globalDir,
    npm_config_prefix: globalDir,
  });
}

/**
 * @param {Portal} portal
 * @param {string} round
 * @param {string} chromium
 */
async function runRound(portal, round, chromium) {
  // Playwright is there only once the dependencies are installed.
  const { lookInBrowser } = require('./installTest/lookInBrowser');
  const url = String(portal.env.DATA_REFRESH_URL);
  const { install, screens } = ROUNDS[round];

  await install(portal);
  declareDashboard(portal);
  await portal.sh(snippets('cli', 'Install', 'sh')[0]);
  await portal.sh('data-refresh validate catalog-info.yaml');

  // No dashboard here reaches these, so they are only loaded.
  for (const entry of ['gateway', 'mysql-driver', 'tables-driver']) {
    await portal.sh(`node --require ${BACKEND}/${entry} --eval 0`);
  }
  // The secret is masked only if the packed config schema was found.
  assert.match(
    await portal.sh('yarn backstage-cli config:print'),
    /type: postgres\s+url: <secret>/,
  );
  await portal.sh('yarn tsc\nyarn workspace app build');

  const start = ['workspace', 'backend', 'start'];
  await portal.beside('yarn', start, async exited => {
    await waitForOk(
      `${url}/.backstage/health/v1/readiness`,
      AbortSignal.any([exited, AbortSignal.timeout(START_LIMIT_MS)]),
    );
    await lookInBrowser(chromium, url, screens, screen =>
      portal.path(`${round}-${screen}.png`),
    );
    await portal.sh('data-refresh refresh orders-today --wait');
    await portal.sh('data-refresh refresh sheet-rows --wait');
    assert.match(
      await portal.sh('data-refresh status orders-today'),
      /Verdict +up to date/,
    );
    await portal.sh(
      `data-refresh report project roastery "${fromRoot('examples/dbt/artifacts')}"`,
    );
    await portal.sh(AWAIT_PROJECT);
  });
}

main(async args => {
  const { values, positionals } = parseArgs({
    args,
    options: { dir: { type: 'string' } },
    allowPositionals: true,
  });
  const known = Object.keys(ROUNDS);
  const rounds = positionals.length > 0 ? positionals : known;
  if (!rounds.every(round => known.includes(round))) {
    throw new PlainError(`The rounds are: ${known.join(', ')}`);
  }
  const keptDir = values.dir && fromCaller(values.dir);
  if (
    keptDir &&
    fs.existsSync(keptDir) &&
    fs.readdirSync(keptDir).length > 0 &&
    !fs.existsSync(path.join(keptDir, MARKER))
  ) {
    throw new PlainError(`${keptDir} holds files that this test did not make.`);
  }
  const postgres = findPostgres();
  const chromium = findChromium();
  if (!postgres || !chromium) {
    throw new PlainError(
      'This test needs PostgreSQL and Chromium: `apt-get install postgresql chromium`.',
    );
  }
  await performSteps([installToolchain, installDependencies, packPlugins]);

  const dir =
    keptDir || fs.mkdtempSync(path.join(os.tmpdir(), 'data-refresh-portal-'));
  fs.mkdirSync(dir, { recursive: true });
  fs.writeFileSync(path.join(dir, MARKER), '');
  try {
    await withPostgres(postgres, async variables => {
      const [warehouseUrl] = Object.values(variables);
      execFileSync(path.join(postgres, 'psql'), ['-c', ORDERS, warehouseUrl]);
      await withInstallEnv(async env => {
        for (const round of rounds) {
          console.log(`\n== ${round}`);
          const portal = await createPortal(
            path.join(dir, ROUNDS[round].folder),
            warehouseUrl,
            env,
          );
          await runRound(portal, round, chromium);
        }
      });
    });
  } finally {
    if (!keptDir) {
      fs.rmSync(dir, { recursive: true, force: true });
    }
  }
  console.log(`\n${rounds.length} passed, 0 failed`);
  return 0;
});
