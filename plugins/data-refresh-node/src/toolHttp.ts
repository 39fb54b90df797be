import { z } from 'zod';
import type { RunReport } from './RunReport';
import { ToolError } from './ToolError';

const DEFAULT_TIMEOUT_MS = 20_000;
const MAX_REPLY_BYTES = 8 * 1024 * 1024;

export interface ToolRequest {
  /** By default, `GET`. */
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  headers?: Record<string, string>;
  /** A body, sent as JSON. */
  json?: unknown;
  /** A body, sent form-encoded. */
  form?: Record<string, string>;
  /** Statuses other than 2xx that resolve, for the caller to interpret. */
  accept?: number[];
  /** Gives a refusal a better error than its status alone would. */
  explain?(reply: ToolReply): ToolError | undefined;
}

export interface ToolReply {
  status: number;
  headers: Headers;
  /** Its body. Throws a `malformed` error unless that is JSON which fits the schema. */
  json<T>(schema: z.ZodType<T>): T;
  /** The same, but undefined in place of the error. For error bodies, which a proxy may have written. */
  tryJson<T>(schema: z.ZodType<T>): T | undefined;
}

/** Sends requests to a watched tool. Every failure is a `ToolError`. */
export interface ToolHttp {
  send(url: URL, request?: ToolRequest): Promise<ToolReply>;
}

/** Appends segments to a base URL. Whatever a segment holds, it stays one segment below the base. */
export function toolUrl(
  base: string | URL,
  segments: string[],
  query: Record<string, string | number> = {},
): URL {
  // URL parsers resolve dot segments even when they are percent-encoded.
  if (segments.some(segment => ['', '.', '..'].includes(segment))) {
    throw new ToolError('refused', 'An id cannot be empty, "." or ".."');
  }
  const url = new URL(base);
  url.pathname = [
    url.pathname.replace(/\/+$/, ''),
    ...segments.map(encodeURIComponent),
  ].join('/');
  for (const [name, value] of Object.entries(query)) {
    url.searchParams.set(name, String(value));
  }
  return url;
}

/** Validates a setting that `toolUrl` will take as its base. */
export const toolUrlSchema = z
  .url({ protocol: /^https?$/, error: 'Expected an http or https URL' })
  .regex(
    /^[^/]*\/\/[^/@?#]+(\/[^?#]*)?$/,
    'Expected a URL with no user name, query or fragment',
  );

/** Reads an ISO 8601 time as epoch milliseconds. One with no zone is UTC, not the server's own time. */
export const toolTimeSchema = z
  .string()
  .regex(/^\d{4}-\d\d-\d\dT/)
  .transform(text =>
    Date.parse(/(Z|[+-]\d\d:?\d\d)$/.test(text) ? text : `${text}Z`),
  )
  .pipe(z.number())
  .nullish()
  .transform(time => time ?? undefined);

/**
 * Translates a tool's status, given in `known` in lower case. Any other is
 * `running` while the run has no end, and `failed` once it has.
 */
export function toolOutcome(
  known: Record<string, RunReport['status']>,
  toolStatus: string | null | undefined,
  finishedAt: number | undefined,
): Pick<RunReport, 'status' | 'finishedAt' | 'message'> {
  const key = toolStatus?.toLowerCase() ?? '';
  if (Object.hasOwn(known, key)) {
    const status = known[key];
    // A run that is tried again can still carry the end of its last try.
    return status === 'queued' || status === 'running'
      ? { status }
      : { status, finishedAt };
  }
  if (finishedAt === undefined) {
    return { status: 'running' };
  }
  const message = toolStatus
    ? `It ended with the status "${toolStatus}", which is not known to mean success`
    : 'It ended with no status';
  return { status: 'failed', finishedAt, message };
}

/** `Retry-After` holds either seconds or a date. */
function retryAfterMs(headers: Headers): number | undefined {
  const value = headers.get('retry-after') ?? '';
  const ms = /^\d+$/.test(value)
    ? Number(value) * 1000
    : Date.parse(value) - Date.now();
  return Number.isFinite(ms) ? Math.max(0, ms) : undefined;
}

function statusError({ status, headers }: ToolReply): ToolError {
  const says = (text: string): string => `${text} (HTTP ${status})`;
  const wait = { retryAfterMs: retryAfterMs(headers) };
  if (status === 401) {
    return new ToolError('unauthorized', says('The tool refused the sign-in'));
  }
  if (status === 429) {
    return new ToolError(
      'rate_limited',
      says('The tool is limiting requests'),
      wait,
    );
  }
  if (status === 408 || status >= 500) {
    return new ToolError(
      'unreachable',
      says('The tool is not available'),
      wait,
    );
  }
  if (status < 400) {
    return new ToolError(
      'malformed',
      says('The tool replied with a redirect, which is not followed'),
    );
  }
  return new ToolError(
    'refused',
    says(
      status === 404
        ? 'The tool could not find it'
        : 'The tool refused the request',
    ),
  );
}

async function readBody(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (response.body ??
    []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) {
      throw new ToolError('malformed', "The tool's reply is too large");
    }
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

function parseBody<T>(body: string, schema: z.ZodType<T>): T {
  let value: unknown;
  try {
    value = JSON.parse(body);
  } catch {
    throw new ToolError('malformed', "The tool's reply is not JSON");
  }
  const result = schema.safeParse(value);
  if (!result.success) {
    const field = result.error.issues[0].path.join('.');
    throw new ToolError(
      'malformed',
      `The tool's reply has an unexpected ${field ? `value in ${field}` : 'shape'}`,
    );
  }
  return result.data;
}

function toReply({ status, headers }: Response, body: string): ToolReply {
  return {
    status,
    headers,
    json: schema => parseBody(body, schema),
    tryJson<T>(schema: z.ZodType<T>): T | undefined {
      try {
        return parseBody(body, schema);
      } catch {
        return undefined;
      }
    },
  };
}

function toInit({ method, headers, json, form }: ToolRequest): RequestInit {
  return {
    method,
    headers: {
      accept: 'application/json',
      ...(json !== undefined && { 'content-type': 'application/json' }),
      ...headers,
    },
    body: form ? new URLSearchParams(form) : JSON.stringify(json),
    // A redirect could carry the credentials to another host.
    redirect: 'manual',
  };
}

export function createToolHttp(options: {
  /** Ends the requests in flight, and refuses later ones. */
  signal: AbortSignal;
  /** Called before each request. It can throw to prevent it. */
  onRequest?(): void;
  /** For each request, its reply's body included. By default, 20 seconds. */
  timeoutMs?: number;
}): ToolHttp {
  return {
    async send(url, request = {}): Promise<ToolReply> {
      options.onRequest?.();
      const timeout = AbortSignal.timeout(
        options.timeoutMs ?? DEFAULT_TIMEOUT_MS,
      );
      try {
        const response = await fetch(url, {
          ...toInit(request),
          signal: AbortSignal.any([options.signal, timeout]),
        });
        const reply = toReply(response, await readBody(response));
        if (!response.ok && !request.accept?.includes(reply.status)) {
          throw request.explain?.(reply) ?? statusError(reply);
        }
        return reply;
      } catch (error) {
        if (error instanceof ToolError) {
          throw error;
        }
        // The cause is left out because it names the host.
        throw new ToolError(
          'unreachable',
          timeout.aborted
            ? 'The tool did not answer in time'
            : 'The tool could not be reached',
        );
      }
    },
  };
}
