const path = require('node:path');
const { withServer } = require('../withServer');

/** @type {import('../../testInterop').Part} */
const snowflake = {
  name: 'snowflake',
  pythons: [11, 13],
  serve: (env, test) =>
    withServer(
      'fakesnow',
      ({ port }) => ({
        env,
        servers: [['python', path.join(__dirname, 'serve.py'), String(port)]],
        readyPath: '/ready',
      }),
      ({ url }) => test({ SNOWFLAKE_URL: url }),
    ),
};

module.exports = { snowflake };
