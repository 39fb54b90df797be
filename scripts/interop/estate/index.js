const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { snippets, swap } = require('../../installTest/manual');
const { fromRoot } = require('../../lib/paths');
const { FROM_SOURCE } = require('../../lib/runBackend');
const { node } = require('../../lib/toolchain');
const { airflow } = require('../airflow');
const { partEnv } = require('../python');
const { superset } = require('../superset');
const { secret, withServer } = require('../withServer');

const GUIDE = 'first-alert';

/**
 * Lays out the dbt project, the guide's DAG, and the programs that the DAG calls.
 *
 * @param {string} dir
 */
function writeShop(dir) {
  const project = path.join(dir, 'shop');
  fs.cpSync(path.join(__dirname, 'shop'), project, { recursive: true });
  fs.copyFileSync(
    path.join(__dirname, '../dbt/project/profiles.yml'),
    path.join(project, 'profiles.yml'),
  );
  const [dag] = snippets(GUIDE, '4. Post each build', 'python');
  fs.mkdirSync(path.join(dir, 'dags'));
  fs.writeFileSync(
    path.join(dir, 'dags/shop.py'),
    swap(dag, '/opt/shop', project),
  );

  const cli = fromRoot('plugins/data-refresh-cli/bin/fromSource.js');
  fs.mkdirSync(path.join(dir, 'bin'));
  fs.writeFileSync(
    path.join(dir, 'bin/data-refresh'),
    `#!/bin/sh\nINIT_CWD="$PWD" exec "${node}" "${cli}" "$@"\n`,
    { mode: 0o755 },
  );
  fs.symlinkSync(
    path.join(partEnv('dbt').VIRTUAL_ENV, 'bin/dbt'),
    path.join(dir, 'bin/dbt'),
  );
}

/**
 * The example portal's backend, with the guide's config in place of its own.
 *
 * @param {Record<string, string>} env
 * @param {import('../withServer').Place} place
 */
function portalCommands(env, { home, port, url }) {
  const [token] = snippets('cli', 'Connect to your portal', 'yaml');
  const [tools] = snippets(GUIDE, '2. Name the tools', 'yaml');
  const file = path.join(home, 'app-config.yaml');
  fs.writeFileSync(file, token + swap(tools, 'data-refresh\n', 'portal\n'));
  const config = [path.join(__dirname, 'app-config.yaml'), file].flatMap(
    each => ['--config', each],
  );
  return {
    env: { ...env, DATA_REFRESH_URL: url, PORT: String(port) },
    cwd: fromRoot('packages/backend'),
    servers: [[node, ...FROM_SOURCE, 'src/index.ts', ...config]],
    readyPath: '/.backstage/health/v1/readiness',
  };
}

/** @type {import('../../testInterop').Part} */
const estate = {
  name: 'estate',
  uses: ['airflow', 'dbt', 'superset'],
  pythons: superset.pythons,
  needsPostgres: true,
  async serve(env, test) {
    const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'data-refresh-shop-'));
    const server = Object.entries(env).find(([name]) =>
      name.endsWith('_CONNECTION_STRING'),
    );
    const url = new URL(String(server?.[1]));
    const airflowEnv = partEnv('airflow');
    const shop = {
      PATH: [path.join(dir, 'bin'), airflowEnv.PATH].join(path.delimiter),
      PGDATABASE: 'postgres',
      PGPASSWORD: url.password,
      PGPORT: url.port,
      PGUSER: url.username,
    };
    const dags = { AIRFLOW__CORE__DAGS_FOLDER: path.join(dir, 'dags') };
    try {
      writeShop(dir);
      return await superset.serve(partEnv('superset'), bi =>
        airflow.serve({ ...airflowEnv, ...shop, ...dags }, etl => {
          const all = {
            ...bi,
            ...etl,
            DATA_REFRESH_TOKEN: secret(),
            WAREHOUSE_URL: url.href,
          };
          return withServer(
            'portal',
            place => portalCommands(all, place),
            portal =>
              test({
                ...all,
                ...shop,
                DATA_REFRESH_URL: portal.url,
                MAKE_KEY: snippets(GUIDE, '3. Make a key', 'sh')[0],
                SHOP_DIR: path.join(dir, 'shop'),
              }),
          );
        }),
      );
    } finally {
      fs.rmSync(dir, { recursive: true, force: true });
    }
  },
};

module.exports = { estate };
