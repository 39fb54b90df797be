import { DataRefreshClient } from 'backstage-plugin-data-refresh-common';
import { CliError } from '../CliError';

const URL_ADVICE =
  "Set DATA_REFRESH_URL to the portal's backend.baseUrl, such as https://backstage.example.com.";
const TOKEN_ADVICE =
  "Set DATA_REFRESH_TOKEN to a static token from backend.auth.externalAccess in the portal's config.";

function readUrl(text = ''): string {
  if (!text.trim()) {
    throw new CliError(`No portal is named. ${URL_ADVICE}`);
  }
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new CliError(
      `Expected an http or https URL with no password in it. ${URL_ADVICE}`,
    );
  }
  return url.origin + url.pathname.replace(/(\/api(\/data-refresh)?)?\/*$/, '');
}

function readToken(text = ''): string {
  const token = text.trim().replace(/^Bearer\s+/i, '');
  if (!/^[!-~]+$/.test(token)) {
    const fault = token
      ? 'The token has a space or a character that no token has.'
      : 'There is no token.';
    throw new CliError(`${fault} ${TOKEN_ADVICE}`);
  }
  return token;
}

/** Why a reply is not the plugin's answer, if it is not. */
function faultOf(
  { status, headers }: Response,
  base: string,
): string | undefined {
  if (status === 401) {
    return `${base} refused the token. ${TOKEN_ADVICE}`;
  }
  if (status >= 300 && status < 400) {
    return `${base} redirects to ${headers.get('location')}. ${URL_ADVICE}`;
  }
  if (headers.get('content-type')?.includes('json')) {
    return undefined;
  }
  return status > 404
    ? `${base} answered ${status}. Check the portal, and any proxy in front of it.`
    : `${base} answered ${status}, but not as a backend that has Data Refresh. ${URL_ADVICE}`;
}

/** A client for the portal that the environment names. */
export function connect(
  env: NodeJS.ProcessEnv,
  timeoutMs: number,
): DataRefreshClient {
  const base = readUrl(env.DATA_REFRESH_URL);
  const token = readToken(env.DATA_REFRESH_TOKEN);

  const send: typeof fetch = async (url, init) => {
    const signal = AbortSignal.timeout(timeoutMs);
    const response = await fetch(url, {
      ...init,
      headers: { ...init?.headers, Authorization: `Bearer ${token}` },
      // Following one would turn a POST into a GET, which seems to succeed.
      redirect: 'manual',
      signal,
    }).catch((error: Error & { cause?: NodeJS.ErrnoException }) => {
      const cause = signal.aborted
        ? `no answer in ${timeoutMs / 1000} s`
        : (error.cause?.code ?? error.cause?.message ?? error.message);
      throw new CliError(
        `Could not reach ${base} (${cause}). Check that the portal is running, and that DATA_REFRESH_URL is its backend.`,
      );
    });
    const fault = faultOf(response, base);
    if (fault) {
      await response.body?.cancel();
      throw new CliError(fault);
    }
    return response;
  };

  return new DataRefreshClient({
    discoveryApi: { getBaseUrl: async id => `${base}/api/${id}` },
    fetchApi: { fetch: send },
  });
}
