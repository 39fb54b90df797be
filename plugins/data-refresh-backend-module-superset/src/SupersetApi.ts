import {
  ToolError,
  toolList,
  toolUrl,
  type ToolHttp,
  type ToolPage,
  type ToolReply,
  type ToolRequest,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import type { SupersetSettings } from './schemas';

const PAGE_SIZE = 100;
const MAX_PAGES = 500;

/** Neither list can be ordered by id, and a write changes the default order. */
const ORDER = { dashboard: 'dashboard_title', dataset: 'table_name' };

export type Resource = keyof typeof ORDER;

/** The id of an item or a part. */
export const idOf = (resource: Resource, id: number): string =>
  `${resource}/${id}`;

const tokenSchema = z.object({ access_token: z.string().min(1) });
const tokenErrorSchema = z.object({ msg: z.string() });

function explain(reply: ToolReply): ToolError | undefined {
  // A token from before a change of Superset's key gets a 422.
  if (reply.status === 422 && reply.tryJson(tokenErrorSchema)) {
    return new ToolError(
      'unauthorized',
      'The Superset sign-in is no longer valid',
    );
  }
  // One dashboard or dataset that Superset cannot handle must not stop the rest.
  return reply.status === 500
    ? new ToolError('refused', 'Superset could not do it (HTTP 500)')
    : undefined;
}

/** Superset's REST API, signed in to. */
export class SupersetApi {
  static async signIn(
    { url, username, password, provider }: SupersetSettings,
    http: ToolHttp,
  ): Promise<SupersetApi> {
    const base = toolUrl(url, ['api', 'v1']);
    const reply = await http.send(toolUrl(base, ['security', 'login']), {
      method: 'POST',
      json: { username, password, provider },
    });
    return new SupersetApi(http, base, reply.json(tokenSchema).access_token);
  }

  private csrfHeaders?: Record<string, string>;

  private constructor(
    private readonly http: ToolHttp,
    private readonly base: URL,
    private readonly token: string,
  ) {}

  async get<T>(path: (string | number)[], result: z.ZodType<T>): Promise<T> {
    const reply = await this.send(toolUrl(this.base, path.map(String)));
    return reply.json(z.object({ result })).result;
  }

  /** One text field of a dashboard or a dataset. */
  async getField(
    resource: Resource,
    id: number,
    field: string,
  ): Promise<string | null> {
    const reply = await this.send(
      toolUrl(this.base, [resource, String(id)], {
        q: `(columns:!(${field}))`,
      }),
    );
    const result = z.object({ [field]: z.string().nullable() });
    return reply.json(z.object({ result })).result[field];
  }

  async setField(
    resource: Resource,
    id: number,
    field: string,
    value: string | null,
  ): Promise<void> {
    await this.send(toolUrl(this.base, [resource, String(id)]), {
      method: 'PUT',
      headers: (this.csrfHeaders ??= await this.readCsrfHeaders()),
      json: { [field]: value },
    });
  }

  list<T extends { id: number }>(
    resource: Resource,
    entry: z.ZodType<T>,
  ): Promise<{ entries: T[]; whole: boolean }> {
    return toolList(this.pages(resource, entry), ({ id }) => id);
  }

  /** The server may cap a page below what was asked, so a short page is not the last. */
  private async *pages<T>(
    resource: Resource,
    entry: z.ZodType<T>,
  ): AsyncGenerator<ToolPage<T>> {
    const schema = z.object({ count: z.int(), result: z.array(entry) });
    const order = `order_column:${ORDER[resource]},order_direction:asc`;
    for (let page = 0, read = 0; page < MAX_PAGES; page++) {
      const q = `(${order},page:${page},page_size:${PAGE_SIZE})`;
      const reply = await this.send(this.folder([resource], { q }));
      const { count, result } = reply.json(schema);
      yield { page: result, total: count };
      read += result.length;
      if (result.length === 0 || read >= count) {
        return;
      }
    }
    throw new ToolError('malformed', "Superset's list is too long to read");
  }

  /** A write needs a CSRF token, the cookie that came with it, and over HTTPS a referrer. */
  private async readCsrfHeaders(): Promise<Record<string, string>> {
    const reply = await this.send(this.folder(['security', 'csrf_token']));
    const cookies = reply.headers.getSetCookie();
    return {
      'x-csrftoken': reply.json(z.object({ result: z.string() })).result,
      cookie: cookies.map(cookie => cookie.split(';')[0]).join('; '),
      referer: this.base.href,
    };
  }

  /** Superset redirects these paths unless they end in a slash. */
  private folder(path: string[], query?: Record<string, string>): URL {
    const url = toolUrl(this.base, path, query);
    url.pathname += '/';
    return url;
  }

  private send(url: URL, request: ToolRequest = {}): Promise<ToolReply> {
    return this.http.send(url, {
      ...request,
      headers: { ...request.headers, authorization: `Bearer ${this.token}` },
      explain,
    });
  }
}
