const { secret, withServer } = require('../withServer');

/** @type {import('../../testInterop').Part & { serve: object }} */
const superset = {
  name: 'superset',
  // Its pinned pandas has no wheels for Python 3.13.
  pythons: [11, 12],
  needsPostgres: true,
  serve(env, test) {
    const password = secret();
    return withServer(
      'Superset',
      ({ home, port }) => ({
        env: {
          ...env,
          SUPERSET_FEATURE_TAGGING_SYSTEM: 'true',
          SUPERSET_HOME: home,
          SUPERSET_SECRET_KEY: secret(),
        },
        setUp: [
          ['superset', 'db', 'upgrade'],
          ['superset', 'init'],
          [
            'superset',
            'fab',
            'create-admin',
            '--username=portal',
            '--firstname=Data',
            '--lastname=Refresh',
            '--email=portal@example.com',
            `--password=${password}`,
          ],
        ],
        servers: [
          [
            'gunicorn',
            `--bind=127.0.0.1:${port}`,
            '--threads=4',
            '--timeout=300',
            'superset.app:create_app()',
          ],
        ],
        readyPath: '/health',
      }),
      ({ url }) => test({ SUPERSET_PASSWORD: password, SUPERSET_URL: url }),
    );
  },
};

module.exports = { superset };
