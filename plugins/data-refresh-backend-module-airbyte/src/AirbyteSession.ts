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
  isRun,
  jobListSchema,
  jobSchema,
  toRunReport,
  withDetail,
} from './jobs';
import { connectionSchema, toToolSchedule } from './schedule';
import type { AirbyteSettings, AirbyteTarget } from './schemas';

const PAGE_SIZE = 100;
const MAX_OFFSET = 10_000;

const tokenSchema = z.object({ access_token: z.string().min(1) });
const connectionsSchema = z.object({
  data: z.array(z.object({ connectionId: z.string(), name: z.string() })),
});

/** Only a self-managed Airbyte serves its Configuration API from the address that it was given. */
function apisOf(url: string): { publicApi: URL; configApi?: URL } {
  const root = url.replace(/(\/api\/public\/v1)?\/*$/, '');
  return root.endsWith('/v1')
    ? { publicApi: new URL(root) }
    : {
        publicApi: toolUrl(root, ['api', 'public', 'v1']),
        configApi: toolUrl(root, ['api', 'v1']),
      };
}

function onConflict(message: string): ToolRequest['explain'] {
  return ({ status }) =>
    status === 409 ? new ToolError('refused', message) : undefined;
}

export class AirbyteSession implements ToolSession<AirbyteTarget> {
  static async signIn(
    settings: AirbyteSettings,
    http: ToolHttp,
  ): Promise<AirbyteSession> {
    const { publicApi, configApi } = apisOf(settings.url);
    const reply = await http.send(
      toolUrl(publicApi, ['applications', 'token']),
      {
        method: 'POST',
        json: {
          client_id: settings.clientId,
          client_secret: settings.clientSecret,
          'grant-type': 'client_credentials',
        },
      },
    );
    return new AirbyteSession(
      http,
      reply.json(tokenSchema).access_token,
      publicApi,
      configApi,
    );
  }

  private constructor(
    private readonly http: ToolHttp,
    private readonly token: string,
    private readonly publicApi: URL,
    private readonly configApi?: URL,
  ) {}

  async listRuns(
    { connection }: AirbyteTarget,
    limit: number,
  ): Promise<RunReport[]> {
    const size = Math.min(limit, PAGE_SIZE);
    // The default order is oldest first, and the reply's `next` link falls back to it.
    const query = {
      connectionId: connection,
      orderBy: 'createdAt|DESC',
      limit: size,
    };
    for (let offset = 0; offset < MAX_OFFSET; offset += size) {
      const { data } = (
        await this.send(toolUrl(this.publicApi, ['jobs'], { ...query, offset }))
      ).json(jobListSchema);
      if (data.some(job => job.connectionId !== connection)) {
        throw new ToolError(
          'malformed',
          'Airbyte listed the jobs of another connection',
        );
      }
      // Only a page of nothing but other kinds of job calls for another.
      if (data.some(isRun) || data.length < size) {
        return data.filter(isRun).map(toRunReport);
      }
    }
    throw new ToolError(
      'malformed',
      "Airbyte's list of jobs is too long to read",
    );
  }

  async getRun(
    { connection }: AirbyteTarget,
    id: string,
  ): Promise<RunReport | undefined> {
    // A job that it does not know can be a 409.
    const reply = await this.send(toolUrl(this.publicApi, ['jobs', id]), {
      accept: [404, 409],
    });
    const job = reply.status < 300 ? reply.json(jobSchema) : undefined;
    if (job?.connectionId !== connection || !isRun(job)) {
      return undefined;
    }
    const detail = await this.readDetail(job.jobId);
    return detail ? withDetail(toRunReport(job), detail) : toRunReport(job);
  }

  async trigger({ connection }: AirbyteTarget): Promise<string> {
    const reply = await this.send(toolUrl(this.publicApi, ['jobs']), {
      method: 'POST',
      json: { connectionId: connection, jobType: 'sync' },
      explain: onConflict(
        'Airbyte is already syncing this connection, or it is not active',
      ),
    });
    return String(reply.json(jobSchema).jobId);
  }

  async cancel(_target: AirbyteTarget, id: string): Promise<void> {
    await this.send(toolUrl(this.publicApi, ['jobs', id]), {
      method: 'DELETE',
      explain: onConflict('Airbyte is no longer running this job'),
    });
  }

  async getSchedule({ connection }: AirbyteTarget): Promise<ToolSchedule> {
    const reply = await this.send(
      toolUrl(this.publicApi, ['connections', connection]),
    );
    return toToolSchedule(reply.json(connectionSchema));
  }

  async listTargets(): Promise<{ target: AirbyteTarget; title: string }[]> {
    const targets = [];
    for (let offset = 0; offset < MAX_OFFSET; offset += PAGE_SIZE) {
      const reply = await this.send(
        toolUrl(this.publicApi, ['connections'], { limit: PAGE_SIZE, offset }),
      );
      const { data } = reply.json(connectionsSchema);
      targets.push(
        ...data.map(({ connectionId, name }) => ({
          target: { connection: connectionId },
          title: name,
        })),
      );
      if (data.length < PAGE_SIZE) {
        return targets;
      }
    }
    throw new ToolError(
      'malformed',
      "Airbyte's list of connections is too long to read",
    );
  }

  /** The Configuration API is internal and may refuse this token. A run is whole without it. */
  private async readDetail(
    id: number,
  ): Promise<z.infer<typeof detailSchema> | undefined> {
    if (!this.configApi) {
      return undefined;
    }
    try {
      const reply = await this.send(
        toolUrl(this.configApi, ['jobs', 'get_without_logs']),
        { method: 'POST', json: { id } },
      );
      return reply.json(detailSchema);
    } catch (error) {
      if (error instanceof ToolError && error.kind !== 'rate_limited') {
        return undefined;
      }
      throw error;
    }
  }

  private send(url: URL, request?: ToolRequest): Promise<ToolReply> {
    return this.http.send(url, {
      ...request,
      headers: { authorization: `Bearer ${this.token}` },
    });
  }
}
