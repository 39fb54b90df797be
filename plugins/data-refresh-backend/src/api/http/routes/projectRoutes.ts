import {
  discoveredEntitiesSchema,
  discoveredQuerySchema,
  newProjectKeySchema,
  pageSchema,
  projectKeySchema,
  projectSchema,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Operations } from '../../operations/Operations';
import { route, type Route } from '../Route';

export function projectRoutes({ projects }: Operations): Route[] {
  return [
    route({
      id: 'listProjects',
      summary: 'Each project, and how much it has discovered',
      method: 'get',
      path: '/projects',
      reply: pageSchema(projectSchema),
      handle: ({ caller }) => projects.list(caller),
    }),
    route({
      id: 'listProjectKeys',
      summary: "A project's keys, without their secrets",
      method: 'get',
      path: '/projects/:name/keys',
      reply: pageSchema(projectKeySchema),
      handle: ({ caller, params }) => projects.listKeys(caller, params.name),
    }),
    route({
      id: 'createProjectKey',
      summary: 'Make a key that posts to a project, which is shown this once',
      method: 'post',
      path: '/projects/:name/keys',
      status: 201,
      reply: newProjectKeySchema,
      handle: ({ caller, params }) => projects.createKey(caller, params.name),
    }),
    route({
      id: 'revokeProjectKey',
      summary: "Revoke a project's key",
      method: 'delete',
      path: '/projects/:name/keys/:id',
      reply: projectKeySchema,
      handle: ({ caller, params }) =>
        projects.revokeKey(caller, params.name, params.id),
    }),
    route({
      id: 'getDiscoveredEntities',
      summary: "The entities of all projects, for the catalog's provider",
      method: 'get',
      path: '/discovered',
      query: discoveredQuerySchema,
      reply: discoveredEntitiesSchema,
      handle: ({ caller, query }) => projects.entities(caller, query.unless),
    }),
  ];
}
