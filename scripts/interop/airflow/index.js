const { randomBytes } = require('node:crypto');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { PlainError, interrupted } = require('../../lib/main');
const { findFreePort } = require('../../lib/ports');
const { run } = require('../../lib/run');
const { waitForOk } = require('../../lib/waitForOk');

const START_LIMIT_MS = 300_000;
const LOG_LINES_SHOWN = 30;

const secret = () => randomBytes(32).toString('hex');

/**
 * @param {string} home
 * @param {string} url
 */
const settings = (home, url) => ({
  AIRFLOW_HOME: home,
  AIRFLOW__API__BASE_URL: url,
  AIRFLOW__API__SECRET_KEY: secret(),
  AIRFLOW__API_AUTH__JWT_SECRET: secret(),
  AIRFLOW__CORE__DAGS_FOLDER: path.join(__dirname, 'dags'),
  AIRFLOW__CORE__LOAD_EXAMPLES: 'false',
  AIRFLOW__CORE__PARALLELISM: '2',
  AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE: `${home}/passwords.json`,
  AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS: 'portal:admin',
  AIRFLOW__DAG_PROCESSOR__PARSING_PROCESSES: '1',
  // Keeps compiled DAGs out of the checkout.
  PYTHONPYCACHEPREFIX: path.join(home, 'pycache'),
});

/** @type {import('../../testInterop').Part} */
const airflow = {
  name: 'airflow',
  pythons: [10, 13],
  async serve(env, test) {
    const port = await findFreePort();
    const url = `http://127.0.0.1:${port}`;
    const password = secret();
    const home = fs.mkdtempSync(
      path.join(os.tmpdir(), 'data-refresh-airflow-'),
    );
    const allEnv = { ...process.env, ...env, ...settings(home, url) };
    const logFile = path.join(home, 'output.log');
    const log = fs.openSync(logFile, 'a');
    const stopping = new AbortController();
    /** @param {string[]} args */
    const command = (...args) =>
      run('airflow', args, {
        cwd: home,
        env: allEnv,
        stdio: ['ignore', log, log],
        stopOn: stopping.signal,
      });
    const failure = () => {
      interrupted.throwIfAborted();
      const lines = fs.readFileSync(logFile, 'utf8').trimEnd().split('\n');
      return new PlainError(
        [...lines.slice(-LOG_LINES_SHOWN), '', 'Airflow did not start.'].join(
          '\n',
        ),
      );
    };

    /** @type {Promise<number>[]} */
    let servers = [];
    try {
      fs.writeFileSync(
        path.join(home, 'passwords.json'),
        JSON.stringify({ portal: password }),
      );
      // The DAGs never change, so they are parsed once and no processor runs.
      if (
        (await command('db', 'migrate')) !== 0 ||
        (await command('dags', 'reserialize')) !== 0
      ) {
        throw failure();
      }
      servers = [
        command('api-server', '--host=127.0.0.1', `--port=${port}`),
        command('scheduler', '--skip-serve-logs'),
      ].map(exit => exit.finally(() => stopping.abort()));
      await waitForOk(
        `${url}/api/v2/version`,
        AbortSignal.any([stopping.signal, AbortSignal.timeout(START_LIMIT_MS)]),
        'GET',
      ).catch(() => Promise.reject(failure()));
      console.log(`Started a throw-away Airflow on port ${port}`);

      return await test({
        AIRFLOW_HOME: home,
        AIRFLOW_PASSWORD: password,
        AIRFLOW_URL: url,
      });
    } finally {
      stopping.abort();
      await Promise.allSettled(servers);
      fs.closeSync(log);
      fs.rmSync(home, { recursive: true, force: true });
    }
  },
};

module.exports = { airflow };
