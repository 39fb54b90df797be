// A folder may import from those listed before it, and from no later one.
const LAYERS = [
  'database',
  'config',
  'scratch',
  'activity',
  'keys',
  'sources',
  'channels',
  'routing',
  'outbox',
  'engine',
  'status',
  'upstream',
  'runs',
  'snapshots',
  'checks',
  'plans',
  'dashboards',
  'board',
  'outside',
  'alerts',
  'sweep',
  'runner',
  'access',
  'reads',
  'self',
  'monitoring',
  'doctor',
  'operations',
  'http',
  'actions',
];

module.exports = require('@backstage/cli/config/eslint-factory')(__dirname, {
  overrides: [
    {
      files: ['src/**/*.ts'],
      excludedFiles: ['*.test.ts'],
      settings: { 'import/resolver': { node: { extensions: ['.ts'] } } },
      rules: {
        'import/no-restricted-paths': [
          'error',
          {
            basePath: `${__dirname}/src`,
            zones: LAYERS.slice(0, -1).map((target, index) => ({
              target,
              from: LAYERS.slice(index + 1),
            })),
          },
        ],
      },
    },
  ],
});
