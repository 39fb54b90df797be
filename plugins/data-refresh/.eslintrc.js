// A folder of shared components may import only from those listed before it.
const SHARED = ['layout', 'inputs', 'values', 'loading', 'lists', 'status'];

module.exports = require('@backstage/cli/config/eslint-factory')(__dirname, {
  overrides: [
    {
      // These are apps, so they bring the style sheet as any app does.
      files: ['dev/**'],
      rules: { '@backstage/no-ui-css-imports-in-non-frontend': 'off' },
    },
    {
      files: ['src/components/common/**/*.{ts,tsx}'],
      excludedFiles: ['*.test.*'],
      settings: {
        'import/resolver': { node: { extensions: ['.ts', '.tsx'] } },
      },
      rules: {
        'import/no-restricted-paths': [
          'error',
          {
            basePath: `${__dirname}/src/components`,
            zones: [
              {
                target: 'common',
                from: '.',
                except: ['common'],
                message: 'A shared component may not import from a feature.',
              },
              ...SHARED.map((folder, index) => ({
                target: `common/${folder}`,
                from: 'common',
                except: SHARED.slice(0, index + 1),
                message: `The order of these folders is: ${SHARED.join(', ')}.`,
              })),
            ],
          },
        ],
      },
    },
  ],
});
