const path = require('node:path');
const { withServer } = require('../withServer');

/** @type {import('../../testInterop').Part} */
const bigquery = {
  name: 'bigquery',
  pythons: [11, 13],
  skip: [
    // These expect two decimals, and the emulator gives nine.
    'two systems that disagree',
    'a queue that is too deep',
    // This expects the SQL of a dialect with no metadata.
    'only the recent days',
  ],
  serve: (env, test) =>
    withServer(
      'bqemulator',
      ({ port }) => ({
        env,
        servers: [
          [
            'python',
            path.join(__dirname, 'serve.py'),
            'start',
            '--ephemeral',
            '--rest-host=127.0.0.1',
            `--rest-port=${port}`,
            '--grpc-host=127.0.0.1',
            '--grpc-port=0',
          ],
        ],
        readyPath: '/healthz',
      }),
      ({ url }) => test({ BIGQUERY_URL: url }),
    ),
};

module.exports = { bigquery };
