import type { DiscoveryService } from '@backstage/backend-plugin-api';
import {
  ConflictError,
  NotAllowedError,
  NotFoundError,
} from '@backstage/errors';
import {
  quote,
  type DiscoveredEntities,
  type NewProjectKey,
  type Page,
  type Project,
  type ProjectKey,
} from 'backstage-plugin-data-refresh-common/internal';
import { countBy } from 'lodash';
import { DBT, type DiscoveryContext } from '../../discovery/Project';
import { readPublished } from '../../discovery/publishEntities';
import {
  createProjectKey,
  getProjectKeys,
  MAX_KEYS,
  revokeProjectKey,
  toProjectKey,
} from '../../platform/keys';
import { toIso } from '../../platform/time';
import type { Board } from '../../verdict/board/Board';
import { requireAdmin, requireProject } from '../access/authorize';
import type { Caller } from '../access/Caller';
import { examineProjects } from '../doctor/examineProjects';

/** Lists the projects and their entities, and keeps their keys. */
export class ProjectOperations {
  constructor(
    private readonly context: DiscoveryContext,
    private readonly board: Board,
    private readonly discovery: DiscoveryService,
  ) {}

  /** A project is listed for admins, for its owner, and for whoever can see any of its entities. */
  async list(caller: Caller): Promise<Page<Project>> {
    const isAdmin = await caller.shown.isAdmin();
    const seen = Map.groupBy(
      (await this.board.read()).in(caller.visible),
      ({ dashboard }) => dashboard.project,
    );
    const examined = await examineProjects(this.context);
    const items = examined.flatMap(({ name, record, pending, finding }) => {
      const project = this.context.projects.valid.get(name);
      const owner = project?.owner ?? record?.owner ?? null;
      const isInsider = isAdmin || caller.ownershipRefs.includes(owner!);
      if (!isInsider && !seen.has(name)) {
        return [];
      }
      const counts = countBy(seen.get(name), each => each.dashboard.type);
      const problem =
        project || isAdmin ? finding.message : 'Its config has a mistake.';
      return {
        name,
        type: project?.type ?? null,
        owner,
        source: project?.source ?? null,
        counts: { dashboard: 0, table: 0, job: 0, ...counts },
        pending: caller.visible === 'all' ? pending : 0,
        listedAt: toIso(record?.listedAt ?? null),
        problem: finding.state === 'ok' ? null : problem,
      };
    });
    return { items, pageInfo: {} };
  }

  async entities(caller: Caller, unless?: string): Promise<DiscoveredEntities> {
    if (caller.kind !== 'service' || caller.visible !== 'all') {
      throw new NotAllowedError(
        'That takes a service token with the permission catalog.entity.read.',
      );
    }
    return readPublished(this.context, unless);
  }

  async listKeys(caller: Caller, name: string): Promise<Page<ProjectKey>> {
    await requireAdmin(caller);
    const keys = await getProjectKeys(this.context.db, name);
    if (keys.length === 0) {
      requireProject(this.context.projects, name);
    }
    return { items: keys.map(toProjectKey), pageInfo: {} };
  }

  createKey(caller: Caller, name: string): Promise<NewProjectKey> {
    const { db, clock, projects } = this.context;
    const meta = { actionType: 'create', project: name };
    return caller.audited('key-mutate', meta, async () => {
      await requireAdmin(caller);
      if (requireProject(projects, name).type !== DBT) {
        throw new ConflictError(
          `Project ${quote(name)} is read from its tool, so nothing is posted to it.`,
        );
      }
      if ((await getProjectKeys(db, name)).length >= MAX_KEYS) {
        throw new ConflictError(
          `Project ${quote(name)} has ${MAX_KEYS} keys. Revoke one first.`,
        );
      }
      const { record, secret } = await createProjectKey(db, {
        project: name,
        createdBy: caller.ref,
        createdAt: clock(),
      });
      const base = await this.discovery.getExternalBaseUrl('data-refresh');
      return {
        ...toProjectKey(record),
        key: secret,
        url: `${base}/projects/${name}/artifacts`,
      };
    });
  }

  /** Also of a project that has left the config. */
  revokeKey(caller: Caller, name: string, id: string): Promise<ProjectKey> {
    const meta = { actionType: 'revoke', project: name, id };
    return caller.audited('key-mutate', meta, async () => {
      await requireAdmin(caller);
      const record = await revokeProjectKey(this.context.db, name, id);
      if (!record) {
        throw new NotFoundError(`Project ${quote(name)} has no key ${id}.`);
      }
      return toProjectKey(record);
    });
  }
}
