// A room may import from those listed before it, and from no later one.
const ROOMS = [
  'platform',
  'query',
  'verdict',
  'refresh',
  'catalog',
  'external',
  'discovery',
  'alerting',
  'sweep',
  'api',
  'wiring',
];

const NO_DATABASE =
  'The child process loads code from query/, and must never reach the database.';

module.exports = require('@backstage/cli/config/eslint-factory')(__dirname, {
  restrictedSrcSyntax: [
    {
      selector:
        'ImportDeclaration[source.value=/^\\.\\./] > ImportSpecifier[imported.name=/^[a-z]+Table$/]',
      message:
        'A table is queried only in its own folder. Add a function there.',
    },
    {
      selector:
        'CallExpression[callee.name=/^(db|tx)$/] > Literal, CallExpression[callee.property.name=/^(db|tx)$/] > Literal',
      message: 'Query a table through its Table, which types the rows.',
    },
    {
      selector: 'CallExpression[callee.property.name="transaction"]',
      message:
        'Use inTransaction, which limits how long a frozen replica keeps its locks.',
    },
  ],
  overrides: [
    {
      files: ['src/**/*.ts'],
      excludedFiles: ['*.test.ts', '**/__testUtils__/**'],
      settings: { 'import/resolver': { node: { extensions: ['.ts'] } } },
      rules: {
        'import/no-restricted-paths': [
          'error',
          {
            basePath: `${__dirname}/src`,
            zones: [
              ...ROOMS.slice(0, -1).map((target, index) => ({
                target,
                from: ROOMS.slice(index + 1),
                message: 'A room imports only from the rooms below it.',
              })),
              {
                target: 'query',
                from: 'platform',
                except: ['config', 'hashOf.ts', 'time.ts'],
                message: NO_DATABASE,
              },
              {
                target: 'query',
                from: require('node:path').dirname(require.resolve('knex')),
                message: NO_DATABASE,
              },
            ],
          },
        ],
      },
    },
  ],
});
