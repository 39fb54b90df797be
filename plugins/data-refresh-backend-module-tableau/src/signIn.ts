import {
  ToolError,
  toolUrl,
  type ToolHttp,
  type ToolReply,
  type ToolRequest,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import type { TableauSettings } from './schemas';

/** Sends a request to a path below the site that was signed in to, or with `onServer` above it. */
export type SiteClient = (
  path: string[],
  request?: ToolRequest & {
    query?: Record<string, string | number>;
    onServer?: boolean;
  },
) => Promise<ToolReply>;

const serverInfoSchema = z.object({
  serverInfo: z.object({ restApiVersion: z.string().regex(/^\d+\.\d+$/) }),
});
const credentialsSchema = z.object({
  credentials: z.object({
    token: z.string().min(1),
    site: z.object({ id: z.string() }),
  }),
});
const errorSchema = z.object({ error: z.object({ code: z.coerce.number() }) });

// Error texts are localised, so only codes are matched.
const REFUSALS: Record<number, string | undefined> = {
  409090: 'Tableau does not allow extract refreshes on this target',
  409093: 'Tableau already has a refresh of this target queued',
};

function explain(reply: ToolReply): ToolError | undefined {
  const message = REFUSALS[reply.tryJson(errorSchema)?.error.code ?? 0];
  return message ? new ToolError('refused', message) : undefined;
}

/** Tableau ends any earlier session of the same token. */
export async function signIn(
  settings: TableauSettings,
  http: ToolHttp,
): Promise<SiteClient> {
  // Every server answers this under the version that introduced it.
  const info = await http.send(
    toolUrl(settings.url, ['api', '2.4', 'serverInfo']),
  );
  const api = toolUrl(settings.url, [
    'api',
    info.json(serverInfoSchema).serverInfo.restApiVersion,
  ]);
  const reply = await http.send(toolUrl(api, ['auth', 'signin']), {
    method: 'POST',
    json: {
      credentials: {
        personalAccessTokenName: settings.tokenName,
        personalAccessTokenSecret: settings.tokenSecret,
        site: { contentUrl: settings.site },
      },
    },
  });
  const { token, site } = reply.json(credentialsSchema).credentials;
  return (path, { query, onServer, ...request } = {}) =>
    http.send(
      toolUrl(api, onServer ? path : ['sites', site.id, ...path], query),
      {
        ...request,
        headers: { 'x-tableau-auth': token },
        explain,
      },
    );
}
