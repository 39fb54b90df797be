import {
  VERDICT_HEADER,
  type Verdict,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Portal } from '../rig/Portal';
import type { Read } from './Evidence';

/** A read of data may have to wait for a child process to start. */
const DATA_PATIENCE_MS = 30_000;
const PATIENCE_MS = 5000;

export function pathOf(entityRef: string): string {
  return `/dashboards/${entityRef.replace(':', '/')}`;
}

/** Gets, or with a body posts. Gives nothing if no whole answer comes. */
export async function request(
  { url, token }: Portal,
  path: string,
  { body, patience = PATIENCE_MS }: { body?: string; patience?: number } = {},
): Promise<{ status: number; text: string; verdict: Verdict } | undefined> {
  try {
    const response = await fetch(`${url}/api/data-refresh${path}`, {
      method: body ? 'POST' : 'GET',
      // Backstage does not finish stopping while a connection stays in use.
      headers: { authorization: `Bearer ${token}`, connection: 'close' },
      body,
      signal: AbortSignal.timeout(patience),
    });
    return {
      status: response.status,
      verdict: response.headers.get(VERDICT_HEADER) as Verdict,
      text: await response.text(),
    };
  } catch {
    // Under faults a request may fail, as long as its sender can tell.
    return undefined;
  }
}

/** Reads one dataset from a replica, and its twin from another. Gives nothing if the first fails. */
export async function readData(
  portals: Portal[],
  dashboard: string,
  askedAt: number,
): Promise<Read | undefined> {
  const data = `${pathOf(dashboard)}/data`;
  const options = { patience: DATA_PATIENCE_MS };
  const main = await request(portals[0], `${data}/main`, options);
  if (main?.status !== 200) {
    return undefined;
  }
  const [, run] = main.text.match(/"runId":"(\d+)"/) ?? [];
  const twin = await request(
    portals[1],
    `${data}/twin?format=csv&run=${run}`,
    options,
  );
  return { dashboard, askedAt, verdict: main.verdict, main: main.text, twin };
}
