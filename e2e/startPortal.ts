import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findFreePort } from '../scripts/lib/ports';
import { newPostgresUrl } from '../scripts/lib/postgres';
import { waitForOk } from '../scripts/lib/waitForOk';
import { postgresUrl } from './portal';

/** A first start may have to install and build. */
const START_TIMEOUT = 15 * 60_000;

/**
 * Starts the example portal as `npm start` does, on a free port, with empty
 * databases and the tests' own dashboards. Returns what stops and removes it.
 */
export default async function startPortal(): Promise<() => Promise<void>> {
  const port = await findFreePort();
  const dataDir = await mkdtemp(join(tmpdir(), 'data-refresh-e2e-'));
  const config = ['.', ...(postgresUrl ? ['postgres'] : [])].flatMap(dir => [
    '--config',
    join(__dirname, dir, 'app-config.yaml'),
  ]);
  // The test of maintenance runs a server there, which it can stop without harm to the others.
  process.env.STOCKROOM_URL = await newPostgresUrl();
  const portal = spawn(process.execPath, ['scripts/start.js', ...config], {
    cwd: join(__dirname, '..'),
    env: {
      ...process.env,
      PORT: String(port),
      DATA_DIR: dataDir,
      WAREHOUSE_URL: postgresUrl,
    },
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  const gone = new AbortController();
  const exited = once(portal, 'exit').finally(() => gone.abort());

  async function stop(): Promise<void> {
    portal.kill('SIGTERM');
    await exited;
    await rm(dataDir, { recursive: true, force: true });
  }

  const url = `http://localhost:${port}`;
  try {
    await waitForOk(
      `${url}/.backstage/health/v1/readiness`,
      AbortSignal.any([gone.signal, AbortSignal.timeout(START_TIMEOUT)]),
    );
  } catch {
    await stop();
    throw new Error('The portal did not start. The log above says why.');
  }

  // Workers read the config again, after this has run.
  process.env.PORTAL_URL = url;
  process.env.PORTAL_TOKEN_FILE = join(dataDir, 'token');
  return stop;
}
