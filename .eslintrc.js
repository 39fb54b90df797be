// Covers the scripts and browser tests, and holds the rules that every package
// adds to its own.
module.exports = require('@backstage/cli/config/eslint-factory').createConfig(
  __dirname,
  {
    root: true,
    parserOptions: { ecmaVersion: 2022 },
    reportUnusedDisableDirectives: true,
    rules: { '@typescript-eslint/no-explicit-any': 'error' },
    overrides: [
      {
        files: ['**/*.test.*', '**/__testUtils__/**'],
        rules: { '@typescript-eslint/no-explicit-any': 'off' },
      },
      { files: ['scripts/**'], rules: { 'no-console': 'off' } },
    ],
  },
);
