import {
  artifactQuerySchema,
  artifactReceiptSchema,
  dashboardSchema,
  dismissalBodySchema,
  pageSchema,
  receiptSchema,
  reportBodySchema,
  statusCheckSchema,
  troubledPartSchema,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Request } from 'express';
import { z } from 'zod';
import { MAX_DETAIL } from '../../../external/reports/Report';
import type { Operations } from '../../operations/Operations';
import { DASHBOARD, route, type Route } from '../Route';

const MB = 1024 * 1024;

/** Healthchecks cuts a long body rather than refuse it, so that a noisy job still reports. */
async function startOfBody(request: Request): Promise<string> {
  let kept = Buffer.alloc(0);
  for await (const chunk of request as AsyncIterable<Buffer>) {
    kept = kept.length < MAX_DETAIL ? Buffer.concat([kept, chunk]) : kept;
  }
  return kept.subarray(0, MAX_DETAIL).toString();
}

function pingRoutes({ outside }: Operations): Route[] {
  return (['get', 'post', 'put'] as const).flatMap(method =>
    ['', '/:action'].map(suffix =>
      route({
        id: `${method}Ping${suffix && 'Action'}`,
        summary: suffix
          ? 'A ping with start, fail, log or an exit status'
          : 'A ping of success, as Healthchecks.io takes it',
        method,
        path: `/ping/:key${suffix}`,
        key: 'ping',
        query: z.object({
          rid: z.guid('Expected a UUID.').toLowerCase().optional(),
        }),
        rawBody: true,
        alsoAs: ['text/plain'],
        handle: async ({ caller, params, query, request, response }) => {
          await outside.ping(caller, {
            action: params.action,
            rid: query.rid,
            body: await startOfBody(request),
          });
          response
            .set('Ping-Body-Limit', `${MAX_DETAIL}`)
            .type('text')
            .send('OK');
        },
      }),
    ),
  );
}

/** Each of these takes a Backstage token at one path, and a report key at another. */
function reportRoutes({ outside }: Operations, byKey: boolean): Route[] {
  const shared = {
    method: 'post',
    key: byKey ? 'report' : undefined,
    bodyLimit: 2 * MB,
  } as const;
  const [base, suffix] = byKey ? ['/keyed', 'ByKey'] : [DASHBOARD, ''];
  return [
    route({
      ...shared,
      id: `report${suffix}`,
      summary: 'Report how a run elsewhere is going, or has ended',
      path: `${base}/reports`,
      body: reportBodySchema,
      reply: receiptSchema,
      handle: ({ caller, ref, body }) => outside.report(caller, ref, body),
    }),
    route({
      ...shared,
      id: `reportDbt${suffix}`,
      summary:
        "Report dbt's run_results.json, sources.json, freshness.json or manifest.json",
      path: `${base}/reports/dbt`,
      body: z.unknown(),
      bodyLimit: 32 * MB,
      reply: receiptSchema,
      handle: ({ caller, ref, body }) => outside.dbt(caller, ref, body),
    }),
    route({
      ...shared,
      id: `reportLineage${suffix}`,
      summary: 'Report an OpenLineage event',
      path: byKey ? '/keyed/lineage' : '/api/v1/lineage',
      body: z.unknown(),
      reply: z.object({}),
      handle: ({ caller, body }) =>
        outside.lineage(caller, body).then(() => ({})),
    }),
  ];
}

export function outsideRoutes(operations: Operations): Route[] {
  return [
    ...pingRoutes(operations),
    ...reportRoutes(operations, false),
    ...reportRoutes(operations, true),
    route({
      id: 'postArtifact',
      summary:
        "Post a dbt project's manifest.json, run_results.json, sources.json or freshness.json",
      method: 'post',
      path: '/projects/:name/artifacts',
      projectKey: true,
      query: artifactQuerySchema,
      body: z.unknown(),
      rawBody: true,
      reply: artifactReceiptSchema,
      handle: ({ caller, params, query, request }) =>
        operations.artifacts.post(caller, params.name, query, request),
    }),
    route({
      id: 'checkStatus',
      summary: "Ask a watched dashboard's tool now, and say what it answered",
      method: 'post',
      path: `${DASHBOARD}/check-status`,
      reply: statusCheckSchema,
      handle: ({ caller, ref }) => operations.outside.checkStatus(caller, ref),
    }),
    route({
      id: 'listTroubledParts',
      summary:
        'The parts of a refresh elsewhere that are failed, skipped or late',
      method: 'get',
      path: `${DASHBOARD}/troubled-parts`,
      reply: pageSchema(troubledPartSchema),
      handle: ({ caller, ref }) => operations.parts.list(caller, ref),
    }),
    route({
      id: 'dismiss',
      summary:
        'Forget what has so far been reported of some parts and tests. 409 if one is not in trouble',
      method: 'post',
      path: `${DASHBOARD}/dismissals`,
      body: dismissalBodySchema,
      bodyLimit: 2 * MB,
      reply: dashboardSchema,
      handle: ({ caller, ref, body }) =>
        operations.parts.dismiss(caller, ref, body),
    }),
  ];
}
