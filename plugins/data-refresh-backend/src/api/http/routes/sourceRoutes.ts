import {
  connectionTestSchema,
  doctorReportSchema,
  pageSchema,
  runnerSchema,
  scopeQuerySchema,
  sourceSchema,
  targetSchema,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Operations } from '../../operations/Operations';
import { route, type Route } from '../Route';

export function sourceRoutes({ sources, doctor }: Operations): Route[] {
  return [
    route({
      id: 'listSources',
      summary: 'Each source, with its dashboards and last outcome',
      method: 'get',
      path: '/sources',
      query: scopeQuerySchema,
      reply: pageSchema(sourceSchema),
      handle: ({ caller, query }) => sources.list(caller, query),
    }),
    route({
      id: 'testSource',
      summary: 'Try to connect to a source',
      method: 'post',
      path: '/sources/:name/test',
      reply: connectionTestSchema,
      handle: ({ caller, params }) => sources.test(caller, params.name),
    }),
    route({
      id: 'listTargets',
      summary: 'What a watched tool has that a dashboard could follow',
      method: 'get',
      path: '/sources/:name/targets',
      reply: pageSchema(targetSchema),
      handle: ({ caller, params }) => sources.targets(caller, params.name),
    }),
    route({
      id: 'listRunners',
      summary: 'The replicas and gateways that execute runs',
      method: 'get',
      path: '/runners',
      reply: pageSchema(runnerSchema),
      handle: ({ caller }) => sources.runners(caller),
    }),
    route({
      id: 'getDoctorReport',
      summary: 'Examine the sources, channels, runners, sweep and storage',
      method: 'get',
      path: '/doctor',
      reply: doctorReportSchema,
      handle: ({ caller }) => doctor.examine(caller),
    }),
  ];
}
