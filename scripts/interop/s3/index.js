const { withServer } = require('../withServer');

/** @type {import('../../testInterop').Part} */
const s3 = {
  name: 's3',
  pythons: [11, 13],
  needsPostgres: true,
  serve: (env, test) =>
    withServer(
      'S3 server',
      ({ port }) => ({
        env: { ...env, AWS_EC2_METADATA_DISABLED: 'true' },
        servers: [['moto_server', '--host=127.0.0.1', `--port=${port}`]],
        readyPath: '/moto-api/',
      }),
      ({ url }) => test({ S3_URL: url }),
    ),
};

module.exports = { s3 };
