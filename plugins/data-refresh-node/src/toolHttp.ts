import { retryAfterMs } from 'backstage-plugin-data-refresh-common/internal';
import type { z } from 'zod';
import { ToolError } from './ToolError';

const DEFAULT_TIMEOUT_MS = 20_000;
const MAX_REPLY_MB = 8;

/**
 * A request that {@link ToolHttp} sends.
 *
 * @public
 */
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

/**
 * A reply whose status was 2xx, or one that the request accepts.
 *
 * @public
 */
export interface ToolReply {
  status: number;
  headers: Headers;
  /** Its body. Throws a `malformed` error unless that is JSON which fits the schema. */
  json<T>(schema: z.ZodType<T>): T;
  /** The same, but undefined in place of the error. For error bodies, which a proxy may have written. */
  tryJson<T>(schema: z.ZodType<T>): T | undefined;
}

/**
 * Sends requests to a watched tool. Every failure is a `ToolError`.
 *
 * @public
 */
export interface ToolHttp {
  send(url: URL, request?: ToolRequest): Promise<ToolReply>;
}

function statusError({ status, headers }: ToolReply): ToolError {
  const says = (text: string): string => `${text} (HTTP ${status})`;
  const wait = { retryAfterMs: retryAfterMs(headers.get('retry-after')) };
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
    if (size > MAX_REPLY_MB * 1024 ** 2) {
      throw new ToolError(
        'malformed',
        `The tool's reply is too large: over ${MAX_REPLY_MB} MB`,
      );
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

/**
 * Makes the HTTP client of one session with a tool.
 *
 * @public
 */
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
