const path = require('node:path');
const { withServer } = require('../withServer');

/** @type {import('../../testInterop').Part} */
const snowflake = {
  name: 'snowflake',
  pythons: [11, 13],
  skip: [
    // These expect names in lower case, or integers that are no NUMBER(38, 0).
    'a join that doubles rows',
    'two systems that disagree',
    'a queue that is too deep',
    'hand-written SQL',
    'values":.1\\.5',
    // The emulator has one code for a missing column and for a wrong type.
    'volume":."column":"id"',
    // This expects the SQL of a dialect with no metadata.
    'only the recent days',
  ],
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
