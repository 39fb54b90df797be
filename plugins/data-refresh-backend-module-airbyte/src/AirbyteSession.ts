import {
  ToolError,
  toolUrl,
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
  destinationSchema,
  listedConnectionSchema,
  toItem,
} from './connections';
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
const CLOUD = {
  api: 'https://api.airbyte.com/v1',
  app: 'https://cloud.airbyte.com',
};

const tokenSchema = z.object({ access_token: z.string().min(1) });
const namedSchema = z.object({ connectionId: z.string(), name: z.string() });

interface Addresses {
  publicApi: URL;
  configApi?: URL;
  /** Where people open it. */
  app?: string;
}

/** Only a self-managed Airbyte serves its Configuration API from the address that it was given. */
function addressesOf(url: string): Addresses {
  const root = url.replace(/(\/api\/public\/v1)?\/*$/, '');
  return root.endsWith('/v1')
    ? {
        publicApi: new URL(root),
        app: root === CLOUD.api ? CLOUD.app : undefined,
      }
    : {
        publicApi: toolUrl(root, ['api', 'public', 'v1']),
        configApi: toolUrl(root, ['api', 'v1']),
        app: root,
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
    const addresses = addressesOf(settings.url);
    const reply = await http.send(
      toolUrl(addresses.publicApi, ['applications', 'token']),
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
      addresses,
    );
  }

  private constructor(
    private readonly http: ToolHttp,
    private readonly token: string,
    private readonly addresses: Addresses,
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
        await this.send(
          toolUrl(this.addresses.publicApi, ['jobs'], { ...query, offset }),
        )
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
    const reply = await this.send(
      toolUrl(this.addresses.publicApi, ['jobs', id]),
      {
        accept: [404, 409],
      },
    );
    const job = reply.status < 300 ? reply.json(jobSchema) : undefined;
    if (job?.connectionId !== connection || !isRun(job)) {
      return undefined;
    }
    const detail = await this.readDetail(job.jobId);
    return detail ? withDetail(toRunReport(job), detail) : toRunReport(job);
  }

  async getRunUrl(
    { connection }: AirbyteTarget,
    id: string,
  ): Promise<string | undefined> {
    const { app, publicApi } = this.addresses;
    if (!app) {
      return undefined;
    }
    const reply = await this.send(
      toolUrl(publicApi, ['connections', connection]),
    );
    const { workspaceId } = reply.json(listedConnectionSchema);
    return toolUrl(
      app,
      ['workspaces', workspaceId, 'connections', connection, 'timeline'],
      { jobId: id },
    ).href;
  }

  async trigger({ connection }: AirbyteTarget): Promise<string> {
    const reply = await this.send(toolUrl(this.addresses.publicApi, ['jobs']), {
      method: 'POST',
      json: { connectionId: connection, jobType: 'sync' },
      explain: onConflict(
        'Airbyte is already syncing this connection, or it is not active',
      ),
    });
    return String(reply.json(jobSchema).jobId);
  }

  async cancel(_target: AirbyteTarget, id: string): Promise<void> {
    await this.send(toolUrl(this.addresses.publicApi, ['jobs', id]), {
      method: 'DELETE',
      explain: onConflict('Airbyte is no longer running this job'),
    });
  }

  async getSchedule({ connection }: AirbyteTarget): Promise<ToolSchedule> {
    const reply = await this.send(
      toolUrl(this.addresses.publicApi, ['connections', connection]),
    );
    return toToolSchedule(reply.json(connectionSchema));
  }

  async listTargets(): Promise<{ target: AirbyteTarget; title: string }[]> {
    const { entries } = await this.readAll('connection', namedSchema);
    return entries.map(({ connectionId, name }) => ({
      target: { connection: connectionId },
      title: name,
    }));
  }

  async discover(): Promise<Listing<AirbyteTarget>> {
    const { app } = this.addresses;
    const connections = await this.readAll(
      'connection',
      listedConnectionSchema,
    );
    const destinations = await this.readAll('destination', destinationSchema);
    const byId = new Map(
      destinations.entries.map(each => [each.destinationId, each]),
    );
    return {
      items: connections.entries.map(each =>
        toItem(each, byId.get(each.destinationId), app),
      ),
      complete: connections.whole,
    };
  }

  /** Airbyte gives no total, so pages overlap by one entry to show whether the list has shifted. */
  private async readAll<K extends string, T extends Record<`${K}Id`, string>>(
    kind: K,
    entry: z.ZodType<T>,
  ): Promise<{ entries: T[]; whole: boolean }> {
    const idOf = (each?: T): string | undefined => each?.[`${kind}Id` as const];
    const entries = new Map<unknown, T>();
    let whole = true;
    let last: T | undefined;
    for (let offset = 0; offset < MAX_OFFSET; offset += PAGE_SIZE - 1) {
      const reply = await this.send(
        toolUrl(this.addresses.publicApi, [`${kind}s`], {
          limit: PAGE_SIZE,
          offset,
        }),
      );
      const { data } = reply.json(z.object({ data: z.array(entry) }));
      data.forEach(each => entries.set(idOf(each), each));
      whole &&= offset === 0 || idOf(data[0]) === idOf(last);
      last = data.at(-1);
      if (data.length < PAGE_SIZE) {
        return { entries: [...entries.values()], whole };
      }
    }
    throw new ToolError(
      'malformed',
      `Airbyte's list of ${kind}s is too long to read`,
    );
  }

  /** The Configuration API is internal and may refuse this token. A run is whole without it. */
  private async readDetail(
    id: number,
  ): Promise<z.infer<typeof detailSchema> | undefined> {
    if (!this.addresses.configApi) {
      return undefined;
    }
    try {
      const reply = await this.send(
        toolUrl(this.addresses.configApi, ['jobs', 'get_without_logs']),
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
