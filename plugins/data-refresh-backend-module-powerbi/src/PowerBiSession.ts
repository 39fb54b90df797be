import {
  ifRefused,
  ToolError,
  toolUrl,
  type DiscoveredItem,
  type Listing,
  type RunReport,
  type ToolHttp,
  type ToolReply,
  type ToolRequest,
  type ToolSchedule,
  type ToolSession,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import {
  changesData,
  detailSchema,
  hasDetail,
  toRunReports,
  type Detail,
  type Entry,
} from './details';
import { historySchema, type Refresh } from './refreshes';
import { scheduleSchema, toToolSchedule } from './schedule';
import type { PowerBiSettings, PowerBiTarget } from './schemas';
import {
  datasetItem,
  datasetsSchema,
  reportItem,
  reportsSchema,
  workspacesSchema,
  type Report,
  type Workspace,
} from './workspaces';

const SCOPE = 'https://analysis.windows.net/powerbi/api/.default';
/** Power BI keeps no more refreshes than this. */
const RETAINED = 60;

const tokenSchema = z.object({ access_token: z.string().min(1) });
const errorSchema = z.object({ error: z.object({ code: z.string() }) });

interface Memory {
  /** By dataset and request id, the details of the refreshes that have ended. */
  details: Map<string, Map<string, Detail | undefined>>;
  /** The datasets that a listing has found not to be switched off. */
  running: Set<string>;
}

/** Kept by source, since a sign-in lasts only an hour. */
const memories = new WeakMap<PowerBiSettings, Memory>();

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
    const memory = memories.get(settings) ?? {
      details: new Map(),
      running: new Set(),
    };
    memories.set(settings, memory);
    return new PowerBiSession(
      http,
      toolUrl(settings.apiUrl, ['v1.0', 'myorg']),
      reply.json(tokenSchema).access_token,
      memory,
    );
  }

  private constructor(
    private readonly http: ToolHttp,
    private readonly base: URL,
    private readonly token: string,
    private readonly memory: Memory,
  ) {}

  async listRuns(target: PowerBiTarget, limit: number): Promise<RunReport[]> {
    const entries = (await this.history(target)).filter(changesData);
    return toRunReports(entries).reverse().slice(0, limit);
  }

  async getRun(
    target: PowerBiTarget,
    id: string,
  ): Promise<RunReport | undefined> {
    return toRunReports(await this.history(target)).find(run => run.id === id);
  }

  /** A refresh with no request id has no page of its own. */
  async getRunUrl(
    target: PowerBiTarget,
    id: string,
  ): Promise<string | undefined> {
    // api.powerbi.com serves app.powerbi.com, and api.powerbigov.us serves app.powerbigov.us.
    const app = this.base.origin.replace('//api.', '//app.');
    return z.guid().safeParse(id).success
      ? toolUrl(app, pathOf(target, 'refreshdetails', id)).href
      : undefined;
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
    for (const workspace of await this.list(['groups'], workspacesSchema)) {
      const path = ['groups', workspace.id, 'datasets'];
      for (const dataset of await this.list(path, datasetsSchema)) {
        if (dataset.isRefreshable) {
          targets.push({
            target: { workspace: workspace.id, dataset: dataset.id },
            title: `${workspace.name} / ${dataset.name}`,
          });
        }
      }
    }
    return targets;
  }

  async discover(): Promise<Listing<PowerBiTarget>> {
    const datasets = new Map<string, DiscoveredItem<PowerBiTarget>>();
    const reports: [Workspace, Report][] = [];
    let complete = true;
    const read = async <T>(
      workspace: Workspace,
      what: string,
      schema: z.ZodType<T[]>,
    ): Promise<T[]> => {
      const path = ['groups', workspace.id, what];
      const list = await this.list(path, schema).catch(ifRefused(undefined));
      complete &&= list !== undefined;
      return list ?? [];
    };
    for (const workspace of await this.list(['groups'], workspacesSchema)) {
      for (const dataset of await read(workspace, 'datasets', datasetsSchema)) {
        const item = datasetItem(workspace, dataset);
        if (item.refresh.kind === 'watched') {
          item.switchedOff = await this.hasStayedOff(item.refresh.target);
        }
        datasets.set(item.id, item);
      }
      // An app holds copies of its workspace's reports.
      for (const report of await read(workspace, 'reports', reportsSchema)) {
        if (!report.appId) {
          reports.push([workspace, report]);
        }
      }
    }
    const items = reports.map(([workspace, report]) =>
      reportItem(workspace, report, datasets.get(report.datasetId ?? '')),
    );
    return { items: [...datasets.values(), ...items], complete };
  }

  /** It costs a request for each dataset, so one that has been seen running is left to the polls. */
  private async hasStayedOff(target: PowerBiTarget): Promise<boolean> {
    const { running } = this.memory;
    if (running.has(target.dataset)) {
      return false;
    }
    const { switchedOff } = await this.getSchedule(target).catch(
      ifRefused({ switchedOff: false }),
    );
    if (!switchedOff) {
      running.add(target.dataset);
    }
    return switchedOff;
  }

  private async list<T>(path: string[], schema: z.ZodType<T[]>): Promise<T[]> {
    return (await this.send(path)).json(schema);
  }

  /** Oldest first. The history does not say what a refresh did, so each detail is read once. */
  private async history(target: PowerBiTarget): Promise<Entry[]> {
    const reply = await this.send(
      pathOf(target, 'refreshes'),
      {},
      { $top: RETAINED },
    );
    // The order is not documented.
    const timeOf = ({ startTime, endTime }: Refresh): number =>
      startTime ?? endTime ?? Number.MAX_SAFE_INTEGER;
    const refreshes = reply
      .json(historySchema)
      .value.reverse()
      .sort((a, b) => timeOf(a) - timeOf(b));

    const listed = new Set(refreshes.map(({ requestId }) => requestId));
    const known = new Map(
      [...(this.memory.details.get(target.dataset) ?? [])].filter(([id]) =>
        listed.has(id),
      ),
    );
    this.memory.details.set(target.dataset, known);
    const entries: Entry[] = [];
    for (const refresh of refreshes) {
      const id = hasDetail(refresh) && refresh.requestId;
      if (!id || known.has(id)) {
        entries.push({ refresh, detail: id ? known.get(id) : undefined });
        continue;
      }
      const detail = await this.readDetail(target, id);
      entries.push({ refresh, detail });
      // A detail can lag behind the history, so the newest is asked for until it is final.
      if (
        refresh.endTime &&
        (detail?.isFinal || refresh !== refreshes.at(-1))
      ) {
        known.set(id, detail);
      }
    }
    return entries;
  }

  private async readDetail(
    target: PowerBiTarget,
    id: string,
  ): Promise<(Detail & { isFinal: boolean }) | undefined> {
    const reply = await this.send(pathOf(target, 'refreshes', id), {
      accept: [400, 403, 404],
    });
    return reply.status < 300
      ? { ...reply.json(detailSchema), isFinal: reply.status === 200 }
      : undefined;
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
