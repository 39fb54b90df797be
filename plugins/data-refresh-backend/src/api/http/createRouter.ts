import { promisify } from 'node:util';
import type {
  HttpAuthService,
  LoggerService,
} from '@backstage/backend-plugin-api';
import { InputError } from '@backstage/errors';
import bytes from 'bytes';
import {
  json,
  type ErrorRequestHandler,
  type Request,
  type Response,
  type Router,
} from 'express';
import createPromiseRouter from 'express-promise-router';
import { once } from 'lodash';
import { z } from 'zod';
import { TooManyReportsError } from '../../external/push/ReportQuota';
import { parseInput } from '../../platform/config/parse';
import { KEY_PREFIX } from '../../platform/keys';
import type { Access } from '../access/Access';
import type { Caller } from '../access/Caller';
import type { Operations } from '../operations/Operations';
import { openApiDocument } from './openApiDocument';
import type { Route } from './Route';
import { createRoutes } from './routes';
import { explainToReaders } from './sendStatusPage';

/** Tells a caller who is past a limit what it is, or when to come back. */
const explainLimits: ErrorRequestHandler = (
  error,
  _request,
  response,
  next,
) => {
  if (error instanceof TooManyReportsError) {
    response.set('Retry-After', `${error.retryAfterSeconds}`);
  } else if (error.type === 'entity.too.large') {
    const limit = bytes(error.limit, { unitSeparator: ' ' });
    error.message = `The body may take ${limit}, once decompressed.`;
  }
  next(error);
};

/** The paths that need no sign-in. Those that tell of a dashboard take a key. */
export const OPEN_PATHS = [
  '/health',
  '/openapi.json',
  '/badge',
  '/status',
  '/keyed',
  '/ping',
  '/projects/:name/artifacts',
];

const NOTHING = z.strictObject({});

function parseQuery({ query = NOTHING }: Route, request: Request): unknown {
  if (request.url.includes('%00')) {
    throw new InputError('The URL holds a NUL character.');
  }
  // Forms and scripts send an unused filter as `name=`.
  const given = Object.entries(request.query).filter(([, text]) => text !== '');
  return parseInput(query, Object.fromEntries(given));
}

function bearerToken(request: Request): string | undefined {
  return /^Bearer +(\S+)$/i.exec(request.get('Authorization') ?? '')?.[1];
}

async function parseBody(
  { body = NOTHING, bodyLimit: limit, rawBody }: Route,
  request: Request,
  response: Response,
): Promise<unknown> {
  if (!rawBody) {
    // Whatever its type says: `curl -d` calls JSON a form, and it must not be ignored.
    await promisify(json({ type: () => true, limit }))(request, response);
  }
  return parseInput(body, request.body ?? {});
}

export function createRouter(options: {
  access: Access;
  httpAuth: HttpAuthService;
  logger: LoggerService;
  operations: Operations;
  isHealthy(): Promise<boolean>;
}): Router {
  const { access, httpAuth } = options;
  const routes = createRoutes(options.operations);
  const document = once(() => openApiDocument(routes));
  const router = createPromiseRouter();

  async function callerOf(route: Route, request: Request): Promise<Caller> {
    const token = bearerToken(request);
    if (route.key) {
      return access.callerOfKey(request.params.key ?? token, route.key);
    }
    if (route.projectKey && token?.startsWith(KEY_PREFIX)) {
      return access.callerOfProjectKey(token);
    }
    return access.callerOf(
      await httpAuth.credentials(request, { allow: ['user', 'service'] }),
      request,
    );
  }

  // A verdict is only right at the moment it is read.
  router.use((_request, response, next) => {
    response.set('Cache-Control', 'private, no-cache');
    next();
  });

  router.get('/openapi.json', (_request, response) => {
    response.json(document());
  });

  router.get('/health', async (_request, response) => {
    const healthy = await options.isHealthy().catch(() => false);
    response
      .status(healthy ? 200 : 503)
      .json({ status: healthy ? 'ok' : 'error' });
  });

  for (const route of routes) {
    router[route.method](route.path, async (request, response) => {
      const caller = await callerOf(route, request);
      const query = parseQuery(route, request);
      const body = await parseBody(route, request, response);
      const { params } = request;
      const ref =
        caller.key?.entityRef ??
        `${params.kind}:${params.namespace}/${params.name}`.toLowerCase();
      const reply = await route.handle({
        caller,
        params,
        ref,
        query,
        body,
        request,
        response,
      });
      if (reply !== undefined) {
        response.status(route.status ?? 200).json(reply);
      }
    });
  }
  return router
    .use('/status', explainToReaders(options.logger))
    .use(explainLimits);
}
