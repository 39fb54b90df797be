import {
  VERDICT_HEADER,
  type Verdict,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Portal } from '../rig/Portal';
import type { Read } from './Evidence';

const PATIENCE_MS = 10_000;

export function pathOf(entityRef: string): string {
  return `/dashboards/${entityRef.replace(':', '/')}`;
}

async function get(
  { url, token }: Portal,
  path: string,
): Promise<{ status: number; text: string; verdict: Verdict } | undefined> {
  try {
    const response = await fetch(`${url}/api/data-refresh${path}`, {
      headers: { authorization: `Bearer ${token}` },
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    return {
      status: response.status,
      verdict: response.headers.get(VERDICT_HEADER) as Verdict,
      text: await response.text(),
    };
  } catch {
    // Under faults a read may fail, as long as its reader can tell.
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
  const main = await get(portals[0], `${data}/main`);
  if (main?.status !== 200) {
    return undefined;
  }
  const [, run] = main.text.match(/"runId":"(\d+)"/) ?? [];
  const twin = await get(portals[1], `${data}/twin?format=csv&run=${run}`);
  return { dashboard, askedAt, verdict: main.verdict, main: main.text, twin };
}
