import {
  ToolError,
  toolUrl,
  type ToolHttp,
  type ToolReply,
  type ToolRequest,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import type { TableauSettings } from './schemas';

/** A site that was signed in to. */
export interface SiteClient {
  /** Sends a request to a path below the site, or with `onServer` above it. */
  send(
    path: string[],
    request?: ToolRequest & {
      query?: Record<string, string | number>;
      onServer?: boolean;
    },
  ): Promise<ToolReply>;
  /** Sends a GraphQL query to the Metadata API. */
  askMetadata(query: string, variables: object): Promise<ToolReply>;
  /** The address of a page in the browser. */
  pageOf(path: string[]): string;
}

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
  const headers = { 'x-tableau-auth': token };
  return {
    send: (path, { query, onServer, ...request } = {}) =>
      http.send(
        toolUrl(api, onServer ? path : ['sites', site.id, ...path], query),
        { ...request, headers, explain },
      ),
    askMetadata: (query, variables) =>
      http.send(toolUrl(settings.url, ['api', 'metadata', 'graphql']), {
        method: 'POST',
        headers,
        json: { query, variables },
        explain: ({ status }) =>
          status === 403 || status === 404
            ? new ToolError(
                'refused',
                "Tableau's Metadata API is not switched on",
              )
            : undefined,
      }),
    pageOf(path) {
      const route = settings.site ? ['site', settings.site, ...path] : path;
      return `${toolUrl(settings.url, []).href}#/${route.map(encodeURIComponent).join('/')}`;
    },
  };
}
