const fs = require('node:fs');
const path = require('node:path');
const { secret, withServer } = require('../withServer');

/**
 * @param {string} home
 * @param {string} url
 */
const settings = (home, url) => ({
  AIRFLOW_HOME: home,
  AIRFLOW__API__BASE_URL: url,
  AIRFLOW__API__SECRET_KEY: secret(),
  AIRFLOW__API_AUTH__JWT_SECRET: secret(),
  AIRFLOW__CORE__LOAD_EXAMPLES: 'false',
  AIRFLOW__CORE__PARALLELISM: '2',
  AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE: `${home}/passwords.json`,
  AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS: 'portal:admin',
  AIRFLOW__DAG_PROCESSOR__PARSING_PROCESSES: '1',
  // Keeps compiled DAGs out of the checkout.
  PYTHONPYCACHEPREFIX: path.join(home, 'pycache'),
});

/** @type {import('../../testInterop').Part & { serve: object }} */
const airflow = {
  name: 'airflow',
  pythons: [10, 13],
  serve(env, test) {
    const password = secret();
    return withServer(
      'Airflow',
      ({ home, port, url }) => {
        fs.writeFileSync(
          path.join(home, 'passwords.json'),
          JSON.stringify({ portal: password }),
        );
        return {
          env: {
            AIRFLOW__CORE__DAGS_FOLDER: path.join(__dirname, 'dags'),
            ...env,
            ...settings(home, url),
          },
          // The DAGs never change, so they are parsed once and no processor runs.
          setUp: [
            ['airflow', 'db', 'migrate'],
            ['airflow', 'dags', 'reserialize'],
          ],
          servers: [
            ['airflow', 'api-server', '--host=127.0.0.1', `--port=${port}`],
            ['airflow', 'scheduler', '--skip-serve-logs'],
          ],
          readyPath: '/api/v2/version',
        };
      },
      ({ home, url }) =>
        test({
          AIRFLOW_HOME: home,
          AIRFLOW_PASSWORD: password,
          AIRFLOW_URL: url,
        }),
    );
  },
};

module.exports = { airflow };
