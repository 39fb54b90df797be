import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import type { Page } from '@playwright/test';
import { findFreePort } from '../../scripts/lib/ports';
import { waitForOk } from '../../scripts/lib/waitForOk';
import { signIn, test as base } from '../portal';

const ROOT = join(__dirname, '../..');
const START_TIMEOUT = 60_000;

/**
 * A test with a second browser, in which another user of the catalog has signed in.
 * The portal itself knows only the guest. A second auth backend, which runs only
 * during the test, answers that browser's sign-in.
 */
export const test = base.extend<{ colleague: Page }>({
  colleague: async ({ browser, baseURL }, run) => {
    const port = String(await findFreePort());
    const config = [ROOT, __dirname].flatMap(dir => [
      '--config',
      join(dir, 'app-config.yaml'),
    ]);
    const auth = spawn(
      process.execPath,
      [join(__dirname, 'authBackend.js'), ...config],
      {
        cwd: join(ROOT, 'packages/backend'),
        env: {
          ...process.env,
          PORT: new URL(baseURL!).port,
          SIGN_IN_PORT: port,
          DATA_DIR: dirname(process.env.PORTAL_TOKEN_FILE!),
        },
        stdio: ['ignore', 'inherit', 'inherit'],
      },
    );
    const exited = once(auth, 'exit');
    const context = await browser.newContext();
    try {
      await waitForOk(
        `http://localhost:${port}/.backstage/health/v1/readiness`,
        AbortSignal.timeout(START_TIMEOUT),
      );
      await context.route('**/api/auth/guest/refresh*', async route => {
        const url = Object.assign(new URL(route.request().url()), { port });
        await route.fulfill({ response: await route.fetch({ url: url.href }) });
      });
      const page = await context.newPage();
      await signIn(page);
      await run(page);
    } finally {
      await context.close();
      auth.kill('SIGTERM');
      await exited;
    }
  },
});
