const fs = require('node:fs');
const path = require('node:path');
const { repositoryDir } = require('../lib/packPlugins');
const { findFreePort } = require('../lib/ports');
const { snippets, swap } = require('./manual');

/** @typedef {import('./Portal').Portal} Portal */

/** The pages that each add a module. */
const MODULE_PAGES = [
  'projects',
  'airbyte',
  'airflow',
  'bigquery',
  'powerbi',
  'snowflake',
  's3',
  'superset',
  'tableau',
  'trino',
];
const EXAMPLE_GIT_URL = 'https://git.example.com/data-refresh.git';
const EXAMPLE_LOCATION = 'url:https://github.com/acme/analytics/*/main/**';

const LOCAL_CONFIG = `
dataRefresh:
  projects:
    roastery: { type: dbt, owner: sales }
  sources:
    sheets:
      type: files
      tables: { sheet: ../../sheet.csv }
      allowedLocations: ['file:**/catalog-info.yaml']
`;
const FILES_DASHBOARD = `
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata: { name: sheet-rows }
spec:
  type: dashboard
  owner: sales
  refresh:
    source: sheets
    schedule: { every: 15m }
    datasets: [{ name: main, sql: select * from sheet }]
`;
/** It names no source that exists, so the banner and the widget have trouble to show. */
const INVALID_DASHBOARD = swap(
  swap(FILES_DASHBOARD, 'sheet-rows', 'old-report'),
  'source: sheets',
  'source: gone',
);

/**
 * @param {Portal} portal
 * @param {string} json
 */
function addResolutions(portal, json) {
  portal.edit('package.json', text => {
    const manifest = JSON.parse(text);
    Object.assign(manifest.resolutions, JSON.parse(json).resolutions);
    return JSON.stringify(manifest, null, 2);
  });
}

/**
 * Adds the plugin, then each module.
 *
 * @param {Portal} portal
 * @param {string[]} modulePages
 * @param {(command: string) => string} [adapt] Changes a module's command
 */
async function addPackages(portal, modulePages, adapt = command => command) {
  /** @param {string} line */
  const addToBackend = line =>
    portal.insertBefore(
      'packages/backend/src/index.ts',
      'backend.start()',
      line,
    );

  await portal.sh(snippets('install', 'Backend and app', 'sh')[0]);
  addToBackend(snippets('install', 'Backend and app', 'ts')[0]);
  for (const page of modulePages) {
    await portal.sh(adapt(snippets(page, 'Set up', 'sh')[0]));
    addToBackend(snippets(page, 'Set up', 'ts')[0]);
  }
}

/**
 * @param {Portal} portal
 * @param {string[]} [modulePages]
 */
async function installFromTarballs(portal, modulePages = MODULE_PAGES) {
  await portal.sh(snippets('install', 'From tarballs', 'sh')[0]);
  addResolutions(portal, snippets('install', 'From tarballs', 'json')[0]);
  await addPackages(portal, modulePages);
}

/** @param {Portal} portal */
async function installFromGit(portal) {
  const port = await findFreePort();
  const url = `git://127.0.0.1:${port}/data-refresh.git`;
  const served = portal.path('served');
  const remote = path.join(served, 'data-refresh.git');
  const [push, approve] = snippets('install', 'From a git URL', 'sh');
  const [resolutions] = snippets('install', 'From a git URL', 'json');

  // The page's commands make a repository, so they are given a copy.
  fs.rmSync(served, { recursive: true, force: true });
  fs.cpSync(repositoryDir, path.join(served, 'repository'), {
    recursive: true,
  });
  await portal.sh(`git init --bare --initial-branch main "${remote}"`);
  await portal.sh(
    `PACKAGES="${served}"\n${swap(push, EXAMPLE_GIT_URL, `"${remote}"`)}`,
  );

  const daemon = [
    'daemon',
    '--listen=127.0.0.1',
    `--port=${port}`,
    `--base-path=${served}`,
    '--export-all',
  ];
  await portal.beside('git', daemon, async () => {
    addResolutions(portal, swap(resolutions, EXAMPLE_GIT_URL, url));
    await portal.sh(swap(approve, EXAMPLE_GIT_URL, url));
    await addPackages(portal, MODULE_PAGES, command =>
      command.replace(/(\S+)@file:\S+/, `'$1@${url}#workspace=$1'`),
    );
  });
}

/** @param {Portal} portal */
async function upgradeNewPortal(portal) {
  await portal.sh(snippets('install', 'A new portal from create-app', 'sh')[0]);
}

/** @param {Portal} portal */
function showBanner(portal) {
  const [config] = snippets('install', 'New frontend system', 'yaml');
  const extensions = swap(config, 'app:\n', '');
  portal.edit('app-config.yaml', text =>
    swap(text, '\n  extensions:\n', `\n${extensions}`),
  );
}

/**
 * Edits the files of create-app's legacy template.
 *
 * @param {Portal} portal
 */
function placeLegacyParts(portal) {
  const [app, root, entityPage, homePage] = snippets(
    'install',
    'Legacy frontend system',
    'tsx',
  ).map(block => block.split(';\n'));
  /**
   * @param {string} name
   * @param {string[]} block An import, and then the parts
   * @param {string[]} places What each part goes in front of
   */
  const place = (name, [imports, ...parts], places) => {
    const file = `packages/app/src/${name}`;
    portal.edit(file, text => `${imports};\n${text}`);
    places.forEach((at, index) => portal.insertBefore(file, at, parts[index]));
  };

  place('App.tsx', app, ['</FlatRoutes>', '</AppRouter>']);
  place('components/Root/Root.tsx', root, ['{/* End global nav */}']);
  place('components/catalog/EntityPage.tsx', entityPage, [
    '</EntityLayout>',
    '{entityWarningContent}',
  ]);
  // The template has no home page, so the widget is the whole of one.
  const [imports, widget] = homePage;
  place(
    'App.tsx',
    [imports, `<Route path="/home" element={${widget}} />`],
    ['</FlatRoutes>'],
  );
}

/**
 * Steps 2 and 3, the token for the command, a dashboard over a file, and a project.
 *
 * @param {Portal} portal
 */
function declareDashboard(portal) {
  const [source] = snippets('install', '2. Add a source', 'yaml');
  const [entity] = snippets('install', '3. Add `spec.refresh`', 'yaml');
  const [token] = snippets('cli', 'Connect to your portal', 'yaml');
  portal.edit(
    'app-config.yaml',
    text => text + swap(source, EXAMPLE_LOCATION, 'file:**/catalog-info.yaml'),
  );
  portal.write('app-config.local.yaml', token + LOCAL_CONFIG);
  portal.write(
    'catalog-info.yaml',
    [entity, FILES_DASHBOARD, INVALID_DASHBOARD].join('---'),
  );
  portal.write('sheet.csv', 'id,total\n1,20\n');
}

module.exports = {
  declareDashboard,
  installFromGit,
  installFromTarballs,
  placeLegacyParts,
  showBanner,
  upgradeNewPortal,
};
