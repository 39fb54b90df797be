import {
  ToolError,
  toolUrl,
  type RunReport,
  type ToolHttp,
  type ToolReply,
  type ToolRequest,
  type ToolSchedule,
  type ToolSession,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import {
  detailSchema,
  historySchema,
  toRunReport,
  withDetail,
  type Refresh,
} from './refreshes';
import { scheduleSchema, toToolSchedule } from './schedule';
import type { PowerBiSettings, PowerBiTarget } from './schemas';

const SCOPE = 'https://analysis.windows.net/powerbi/api/.default';
/** Power BI keeps no more refreshes than this. */
const RETAINED = 60;

const tokenSchema = z.object({ access_token: z.string().min(1) });
const errorSchema = z.object({ error: z.object({ code: z.string() }) });
const namedSchema = z.object({
  value: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      isRefreshable: z.boolean().optional(),
    }),
  ),
});

function explain(reply: ToolReply): ToolError | undefined {
  const code = reply.tryJson(errorSchema)?.error.code;
  if (code === 'TokenExpired') {
    return new ToolError('unauthorized', 'The Power BI sign-in has expired');
  }
  // It comes as a 401, but concerns one workspace and not the sign-in.
  if (code === 'PowerBINotAuthorizedException') {
    return new ToolError(
      'refused',
      'Power BI gives no access to this workspace',
    );
  }
  if (code === 'RefreshInProgressException') {
    return new ToolError(
      'refused',
      'Power BI is already refreshing this dataset',
    );
  }
  return undefined;
}

function pathOf(
  { workspace, dataset }: PowerBiTarget,
  ...rest: string[]
): string[] {
  return ['groups', workspace, 'datasets', dataset, ...rest];
}

export class PowerBiSession implements ToolSession<PowerBiTarget> {
  static async signIn(
    settings: PowerBiSettings,
    http: ToolHttp,
  ): Promise<PowerBiSession> {
    const reply = await http.send(
      toolUrl(settings.loginUrl, [
        settings.tenantId,
        'oauth2',
        'v2.0',
        'token',
      ]),
      {
        method: 'POST',
        form: {
          grant_type: 'client_credentials',
          client_id: settings.clientId,
          client_secret: settings.clientSecret,
          scope: SCOPE,
        },
        explain: ({ status }) =>
          status === 400
            ? new ToolError(
                'unauthorized',
                'Entra ID refused the sign-in (HTTP 400)',
              )
            : undefined,
      },
    );
    return new PowerBiSession(
      http,
      toolUrl(settings.apiUrl, ['v1.0', 'myorg']),
      reply.json(tokenSchema).access_token,
    );
  }

  private constructor(
    private readonly http: ToolHttp,
    private readonly base: URL,
    private readonly token: string,
  ) {}

  async listRuns(target: PowerBiTarget, limit: number): Promise<RunReport[]> {
    // The order is not documented, so the newest are picked here from all that it keeps.
    const newness = (run: RunReport): number =>
      run.startedAt ?? run.finishedAt ?? Number.MAX_SAFE_INTEGER;
    return (await this.history(target))
      .map(toRunReport)
      .sort((a, b) => newness(b) - newness(a))
      .slice(0, limit);
  }

  async getRun(
    target: PowerBiTarget,
    id: string,
  ): Promise<RunReport | undefined> {
    const refresh = (await this.history(target)).find(
      entry => toRunReport(entry).id === id,
    );
    if (refresh?.refreshType !== 'ViaEnhancedApi') {
      return refresh && toRunReport(refresh);
    }
    const reply = await this.send(pathOf(target, 'refreshes', id), {
      accept: [400, 403, 404],
    });
    const detail = reply.status < 300 ? reply.tryJson(detailSchema) : undefined;
    return detail
      ? withDetail(toRunReport(refresh), detail)
      : toRunReport(refresh);
  }

  async trigger(target: PowerBiTarget): Promise<string> {
    // Any other field would ask for an enhanced refresh, which shared capacity refuses.
    const { headers } = await this.send(pathOf(target, 'refreshes'), {
      method: 'POST',
      json: { notifyOption: 'NoNotification' },
    });
    const id =
      headers.get('location')?.match(/\/refreshes\/([\w-]+)/)?.[1] ??
      headers.get('requestid') ??
      headers.get('x-ms-request-id');
    if (!id) {
      throw new ToolError(
        'malformed',
        'Power BI accepted the refresh, but gave no id to follow it by',
      );
    }
    return id;
  }

  async cancel(target: PowerBiTarget, id: string): Promise<void> {
    await this.send(pathOf(target, 'refreshes', id), { method: 'DELETE' });
  }

  async getSchedule(target: PowerBiTarget): Promise<ToolSchedule> {
    // A DirectQuery model refuses the first, and has a schedule of its own kind.
    const imported = await this.send(pathOf(target, 'refreshSchedule'), {
      accept: [400, 404, 415],
    });
    const reply =
      imported.status < 300
        ? imported
        : await this.send(pathOf(target, 'directQueryRefreshSchedule'));
    return toToolSchedule(reply.json(scheduleSchema));
  }

  async listTargets(): Promise<{ target: PowerBiTarget; title: string }[]> {
    const targets = [];
    for (const workspace of (await this.send(['groups'])).json(namedSchema)
      .value) {
      const reply = await this.send(['groups', workspace.id, 'datasets']);
      for (const dataset of reply.json(namedSchema).value) {
        if (dataset.isRefreshable !== false) {
          targets.push({
            target: { workspace: workspace.id, dataset: dataset.id },
            title: `${workspace.name} / ${dataset.name}`,
          });
        }
      }
    }
    return targets;
  }

  private async history(target: PowerBiTarget): Promise<Refresh[]> {
    const reply = await this.send(
      pathOf(target, 'refreshes'),
      {},
      { $top: RETAINED },
    );
    return reply.json(historySchema).value;
  }

  private send(
    path: string[],
    request: ToolRequest = {},
    query?: Record<string, number>,
  ): Promise<ToolReply> {
    return this.http.send(toolUrl(this.base, path, query), {
      ...request,
      headers: { authorization: `Bearer ${this.token}` },
      explain,
    });
  }
}
