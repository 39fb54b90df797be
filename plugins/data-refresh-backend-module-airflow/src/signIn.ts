import {
  ToolError,
  toolUrl,
  type ToolHttp,
  type ToolReply,
  type ToolRequest,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import type { AirflowSettings } from './schemas';

/** The REST API of either version, signed in to. */
export interface AirflowApi {
  version: 2 | 3;
  /** The address of a DAG's page. */
  pageOf(dag: string): string;
  pageOfRun(dag: string, id: string): string;
  send(
    path: string[],
    request?: ToolRequest & { query?: Record<string, string | number> },
  ): Promise<ToolReply>;
}

const tokenSchema = z.object({ access_token: z.string().min(1) });
const invalidTokenSchema = z.object({ detail: z.literal('Invalid JWT token') });

/** A token from before a restart gets a 403. Any other 403 is a missing permission. */
function explain(reply: ToolReply): ToolError | undefined {
  return (
    reply.tryJson(invalidTokenSchema) &&
    new ToolError('unauthorized', 'The Airflow sign-in is no longer valid')
  );
}

function createApi(
  http: ToolHttp,
  url: string,
  version: 2 | 3,
  authorization: string,
): AirflowApi {
  const base = toolUrl(url, ['api', version === 2 ? 'v1' : 'v2']);
  return {
    version,
    pageOf: dag => toolUrl(url, ['dags', dag]).href,
    pageOfRun: (dag, id) =>
      (version === 2
        ? toolUrl(url, ['dags', dag, 'grid'], { dag_run_id: id })
        : toolUrl(url, ['dags', dag, 'runs', id])
      ).href,
    send: (path, { query, ...request } = {}) =>
      http.send(toolUrl(base, path, query), {
        ...request,
        headers: { authorization },
        explain,
      }),
  };
}

export async function signIn(
  { url, username, password }: AirflowSettings,
  http: ToolHttp,
): Promise<AirflowApi> {
  // Airflow 3 answers this without a sign-in, and Airflow 2 has no such path.
  const { status } = await http.send(toolUrl(url, ['api', 'v2', 'version']), {
    accept: [404],
  });
  if (status === 404) {
    const api = createApi(
      http,
      url,
      2,
      `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`,
    );
    // Basic authentication has no sign-in, so a wrong password is looked for here.
    await api.send(['dags'], { query: { limit: 1 } });
    return api;
  }
  const reply = await http.send(toolUrl(url, ['auth', 'token']), {
    method: 'POST',
    json: { username, password },
  });
  return createApi(
    http,
    url,
    3,
    `Bearer ${reply.json(tokenSchema).access_token}`,
  );
}
