import { z } from 'zod';
import type { Route } from './Route';

type JsonSchema = z.core.JSONSchema.BaseSchema;

const healthSchema = z.object({ status: z.enum(['ok', 'error']) });

const errorSchema = z
  .object({ error: z.looseObject({ name: z.string(), message: z.string() }) })
  .loose()
  .meta({ id: 'Error' });

function parametersOf({ path, query }: Route): object[] {
  const inPath = [...path.matchAll(/:(\w+)/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }));
  const properties = query && z.toJSONSchema(query, { io: 'input' }).properties;
  const inQuery = Object.entries(properties ?? {}).map(([name, schema]) => ({
    name,
    in: 'query',
    schema,
  }));
  return [...inPath, ...inQuery];
}

/** Describes the routes in OpenAPI 3.1, from the schemas that type their handlers. */
export function openApiDocument(routes: Route[]): object {
  const schemas: Record<string, JsonSchema> = {};

  /** Named schemas become components, and references to them follow. */
  function json(schema: z.ZodType, io: 'input' | 'output' = 'output'): object {
    const text = JSON.stringify(z.toJSONSchema(z.object({ schema }), { io }));
    const { $defs, properties }: JsonSchema = JSON.parse(
      text.replaceAll('#/$defs/', '#/components/schemas/'),
    );
    Object.assign(schemas, $defs);
    return { 'application/json': properties };
  }

  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes) {
    const path = route.path.replace(/:(\w+)/g, '{$1}');
    const others = route.alsoAs?.map(type => [type, {}]) ?? [];
    paths[path] = {
      ...paths[path],
      [route.method]: {
        operationId: route.id,
        summary: route.summary,
        ...(route.key && {
          security: route.path.includes(':key') ? [] : [{ key: [] }],
        }),
        parameters: parametersOf(route),
        requestBody: route.body && { content: json(route.body, 'input') },
        responses: {
          [route.status ?? 200]: {
            description: 'Success',
            content: {
              ...(route.reply && json(route.reply)),
              ...Object.fromEntries(others),
            },
          },
          ...(route.alsoAs?.includes('text/csv') && {
            206: {
              description: 'Part of a file',
              content: Object.fromEntries(others),
            },
          }),
          ...(route.method === 'get' && {
            304: { description: 'The same as the ETag in If-None-Match' },
          }),
          default: { description: 'An error', content: json(errorSchema) },
        },
      },
    };
  }

  const content = json(healthSchema);
  paths['/health'] = {
    get: {
      operationId: 'getHealth',
      summary: 'Whether the scheduler is sweeping',
      security: [],
      responses: {
        200: { description: 'The last sweep is under 20 minutes old', content },
        503: { description: 'It is older, or there has been none', content },
      },
    },
  };

  return {
    openapi: '3.1.0',
    info: { title: 'Data Refresh', version: '1' },
    servers: [{ url: '/api/data-refresh' }],
    security: [{ backstage: [] }],
    paths,
    components: {
      schemas,
      securitySchemes: {
        backstage: { type: 'http', scheme: 'bearer' },
        key: { type: 'http', scheme: 'bearer' },
      },
    },
  };
}
