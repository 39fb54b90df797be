import type { KeyPurpose } from 'backstage-plugin-data-refresh-common/internal';
import type { Request, Response } from 'express';
import type { z } from 'zod';
import type { Caller } from '../access/Caller';

export interface Call<TQuery, TBody = unknown> {
  caller: Caller;
  params: Record<string, string>;
  /** The dashboard of the caller's key, or else of the path. */
  ref: string;
  query: TQuery;
  body: TBody;
  request: Request;
  response: Response;
}

/** One route, for both the router and the OpenAPI document. */
export interface Route<TQuery = unknown, TBody = unknown, TReply = unknown> {
  id: string;
  summary: string;
  method: 'get' | 'post' | 'put' | 'patch' | 'delete';
  path: string;
  /** The route takes this kind of key, in its path or as a bearer token, instead of a sign-in. */
  key?: KeyPurpose;
  /** The route takes a project's key as a bearer token, as well as a sign-in. */
  projectKey?: boolean;
  query?: z.ZodType<TQuery, Record<string, unknown>>;
  /** JSON. Having none is the same as `{}`. */
  body?: z.ZodType<TBody>;
  /** In bytes, after decompression. 100 kB unless given. */
  bodyLimit?: number;
  /** Its handler reads the body itself. */
  rawBody?: boolean;
  /** 200 unless given. */
  status?: number;
  /** Absent if it never answers in JSON. */
  reply?: z.ZodType<TReply>;
  /** Media types that it can answer in besides JSON. */
  alsoAs?: string[];
  /** Resolves to the reply, or to nothing if it has sent one itself. */
  handle(call: Call<TQuery, TBody>): Promise<TReply | void>;
}

/** Ties a route's handler to its schemas. */
export function route<TQuery, TBody, TReply>(
  spec: Route<TQuery, TBody, TReply>,
): Route {
  return spec;
}

/** The path of one dashboard. */
export const DASHBOARD = '/dashboards/:kind/:namespace/:name';
