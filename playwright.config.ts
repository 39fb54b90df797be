import { defineConfig } from '@playwright/test';

/** The browser tests. `npm test` finds a browser and passes it as CHROMIUM_PATH. */
export default defineConfig({
  testDir: 'e2e',
  globalSetup: './e2e/startPortal.ts',
  // The tests share one portal, and the machine runs its refreshes too.
  workers: 1,
  timeout: 120_000,
  // Long enough for one poll of a page at rest.
  expect: { timeout: 70_000 },
  forbidOnly: Boolean(process.env.CI),
  use: {
    baseURL: process.env.PORTAL_URL,
    viewport: { width: 1400, height: 900 },
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: process.env.CHROMIUM_PATH,
      args: ['--disable-gpu', '--disable-quic'],
    },
  },
});
