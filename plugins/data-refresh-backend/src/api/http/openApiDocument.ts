import { z } from 'zod';
import {
  createDocument,
  type ZodOpenApiOperationObject,
  type ZodOpenApiPathsObject,
} from 'zod-openapi';
import type { Route } from './Route';

const healthSchema = z.object({ status: z.enum(['ok', 'error']) });

const errorSchema = z
  .looseObject({
    error: z.looseObject({ name: z.string(), message: z.string() }),
  })
  .meta({ id: 'Error' });

function json(schema: z.ZodType): Record<string, { schema: z.ZodType }> {
  return { 'application/json': { schema } };
}

function operationOf(route: Route): ZodOpenApiOperationObject {
  const inPath = route.path.match(/(?<=:)\w+/g) ?? [];
  const files = Object.fromEntries(route.alsoAs?.map(type => [type, {}]) ?? []);
  return {
    operationId: route.id,
    summary: route.summary,
    security: route.projectKey
      ? [{ backstage: [] }, { key: [] }]
      : route.key && (route.path.includes(':key') ? [] : [{ key: [] }]),
    requestParams: {
      path: z.object(
        Object.fromEntries(inPath.map(name => [name, z.string()])),
      ),
      ...(route.query && { query: route.query }),
    },
    requestBody: route.body && { content: json(route.body) },
    responses: {
      [route.status ?? 200]: {
        description: 'Success',
        content: { ...(route.reply && json(route.reply)), ...files },
      },
      ...('text/csv' in files && {
        206: { description: 'Part of a file', content: files },
      }),
      ...(route.method === 'get' && {
        304: { description: 'The same as the ETag in If-None-Match' },
      }),
      default: {
        description: 'An error',
        content: 'text/html' in files ? files : json(errorSchema),
      },
    },
  };
}

/** Describes the routes in OpenAPI 3.1, from the schemas that type their handlers. */
export function openApiDocument(routes: Route[]): object {
  const paths: ZodOpenApiPathsObject = {};
  for (const route of routes) {
    const path = route.path.replace(/:(\w+)/g, '{$1}');
    paths[path] = { ...paths[path], [route.method]: operationOf(route) };
  }

  const content = json(healthSchema);
  paths['/health'] = {
    get: {
      operationId: 'getHealth',
      summary:
        'Whether the scheduler is sweeping and the database can be written',
      security: [],
      responses: {
        200: { description: 'The last sweep is under 20 minutes old', content },
        503: {
          description:
            'It is older, there has been none, or the database is down, full or read-only',
          content,
        },
      },
    },
  };

  return createDocument({
    openapi: '3.1.0',
    info: { title: 'Data Refresh', version: '1' },
    servers: [{ url: '/api/data-refresh' }],
    security: [{ backstage: [] }],
    paths,
    components: {
      securitySchemes: {
        backstage: { type: 'http', scheme: 'bearer' },
        key: { type: 'http', scheme: 'bearer' },
      },
    },
  });
}
