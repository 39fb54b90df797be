import type {
  AuditorService,
  AuthService,
  BackstageCredentials,
  BackstageServicePrincipal,
  BackstageUserPrincipal,
  UserInfoService,
} from '@backstage/backend-plugin-api';
import { assertError, AuthenticationError } from '@backstage/errors';
import { catalogEntityReadPermission } from '@backstage/plugin-catalog-common/alpha';
import type { KeyPurpose } from 'backstage-plugin-data-refresh-common/internal';
import type { Request } from 'express';
import { LRUCache } from 'lru-cache';
import { recordActivity } from '../../platform/activity';
import { useKey, useProjectKey } from '../../platform/keys';
import { SECOND, steady } from '../../platform/time';
import type { Origin } from '../../query/sources/Source';
import type { SourceContext } from '../../refresh/SourceContext';
import { findDashboards } from '../../verdict/dashboards/DashboardRecord';
import { requireDashboard } from './authorize';
import type { Caller, Rights } from './Caller';
import { Decisions, type PolicyServices } from './Decisions';
import { grantOfRoles, type Grant } from './roles';

export interface AccessServices extends PolicyServices {
  auditor: AuditorService;
  auth: AuthService;
  userInfo: UserInfoService;
}

/** How long what a user is shown may rest on the policy's earlier answers. */
const REMEMBERED_FOR = 10 * SECOND;

const ROUTINE_EVENTS = ['data-fetch', 'run-report'];

const EVERY_ROLE: Grant = { run: true, manage: true, mayRead: () => true };
const NO_ROLE: Grant = { run: false, manage: false, mayRead: () => false };

type Credentials = BackstageCredentials<
  BackstageUserPrincipal | BackstageServicePrincipal
>;

/**
 * Works out what callers may do. Backstage's permissions are off in a default
 * install, so a user needs both a role and the policy's consent. A service has
 * what its token's access restrictions allow.
 */
export class Access {
  private readonly recent: LRUCache<string, Decisions, Decisions>;

  constructor(
    private readonly context: SourceContext,
    private readonly services: AccessServices,
  ) {
    this.recent = new LRUCache({
      max: 200,
      ttl: REMEMBERED_FOR,
      ttlResolution: 0,
      perf: { now: steady(context.clock) },
      ignoreFetchAbort: true,
      // A policy or catalog that fails to answer leaves nothing to remember.
      fetchMethod: (_key, _stale, { context: decisions }) =>
        decisions.visible().then(() => decisions),
    });
  }

  async callerOf(credentials: Credentials, request?: Request): Promise<Caller> {
    const { auth, catalog, userInfo } = this.services;
    const { principal } = credentials;
    const isUser = principal.type === 'user';
    const ref = isUser ? principal.userEntityRef : principal.subject;
    const ownershipRefs = isUser
      ? [
          ref,
          ...(await userInfo.getUserInfo(credentials)).ownershipEntityRefs,
        ].map(each => each.toLowerCase())
      : [];

    const fresh = new Decisions(this.services, credentials);
    const recent = isUser
      ? await this.recent.forceFetch(
          JSON.stringify([principal, credentials.expiresAt, ownershipRefs]),
          {
            context: fresh,
          },
        )
      : fresh;

    const hasAdminRole =
      !isUser ||
      ownershipRefs.some(each => this.context.settings.admins.includes(each));
    const rightsBy = (decisions: Decisions): Rights => ({
      isAdmin: async () => hasAdminRole && decisions.isAdmin(),
      grantsOn: async dashboards => {
        const refs = dashboards.map(({ entityRef }) => entityRef);
        const [consents, seen] = await Promise.all([
          decisions.consentsOn(refs),
          // Having seen a dashboard a moment ago does not allow acting on it now.
          decisions === recent
            ? undefined
            : decisions.allows(catalogEntityReadPermission, refs),
        ]);
        return consents.map(({ read, run, manage }, index) => {
          const roles = isUser
            ? grantOfRoles(this.context, ownershipRefs, dashboards[index])
            : EVERY_ROLE;
          return seen?.[index] === false
            ? NO_ROLE
            : {
                run: run && roles.run,
                manage: manage && roles.manage,
                mayRead: origins => read && roles.mayRead(origins),
              };
        });
      },
    });

    return this.complete(
      {
        kind: principal.type,
        ref,
        ownershipRefs,
        visible: await recent.visible(),
        ...rightsBy(fresh),
        shown: rightsBy(recent),
        mayPostTo: () =>
          isUser ? rightsBy(fresh).isAdmin() : fresh.runsAnything(),

        readEntities: async entityRefs => {
          if (!(await recent.seesAnyEntity())) {
            return [];
          }
          // A token restricted to this plugin cannot be passed on to the catalog.
          const { items } = await catalog.getEntitiesByRefs(
            { entityRefs },
            {
              credentials: isUser
                ? credentials
                : await auth.getOwnServiceCredentials(),
            },
          );
          return items.filter(entity => entity !== undefined);
        },
      },
      request,
    );
  }

  /** The holder of a key, who may do what its purpose is and nothing else. */
  async callerOfKey(
    secret: string | undefined,
    purpose: KeyPurpose,
  ): Promise<Caller> {
    const key = secret && (await useKey(this.context, secret, purpose));
    if (!key) {
      throw new AuthenticationError(
        `That is no ${purpose} key, or it has been revoked.`,
      );
    }
    const { dashboardId: id, trustedWith, claimLocation } = key;
    const [{ entityRef, setAside, location }] = await findDashboards(
      this.context.db,
      { id },
      'entityRef',
      'setAside',
      'location',
    );
    if (setAside) {
      throw new AuthenticationError(
        `That key was made for an earlier ${entityRef}, and another team has taken the name.`,
      );
    }
    if (claimLocation !== null && claimLocation !== location) {
      throw new AuthenticationError(
        'That key was made under a claim that has ended or moved to another file.',
      );
    }
    const ref = `key:${key.hint}`;
    const mayRead = (origins: Origin[]): boolean =>
      purpose === 'data' &&
      origins.every(
        ({ source, restricted }) => !restricted || trustedWith.includes(source),
      );
    const rights: Rights = {
      isAdmin: async () => false,
      grantsOn: async dashboards =>
        dashboards.map(() => ({
          run: purpose === 'ping' || purpose === 'report',
          manage: false,
          mayRead,
        })),
    };
    // The request is left out of the audit, since it holds the key.
    return this.complete({
      kind: 'service',
      ref,
      key: { entityRef },
      ownershipRefs: [],
      visible: new Set([entityRef]),
      ...rights,
      shown: rights,
      mayPostTo: async () => false,
      readEntities: async () => [],
    });
  }

  /** The holder of a project's key, who may post to that project and see nothing. */
  async callerOfProjectKey(secret: string): Promise<Caller> {
    const key = await useProjectKey(this.context, secret);
    if (!key) {
      throw new AuthenticationError(
        'That is no project key, or it has been revoked.',
      );
    }
    const rights: Rights = {
      isAdmin: async () => false,
      grantsOn: async dashboards => dashboards.map(() => NO_ROLE),
    };
    return this.complete({
      kind: 'service',
      ref: `key:${key.hint}`,
      ownershipRefs: [],
      visible: new Set(),
      ...rights,
      shown: rights,
      mayPostTo: async project => project === key.project,
      readEntities: async () => [],
    });
  }

  private complete(
    identity: Omit<Caller, 'require' | 'record' | 'audited'>,
    request?: Request,
  ): Caller {
    const { db, clock, logger } = this.context;
    const caller: Caller = {
      ...identity,
      require: (entityRef, need) =>
        requireDashboard(db, caller, entityRef, need),
      // The auditor has been told, and a full or read-only database must still serve data.
      record: entry =>
        recordActivity(db, clock(), { ...entry, actor: caller.ref }).catch(
          error => logger.warn(`Could not add to the activity feed: ${error}`),
        ),
      audited: this.auditorFor(identity.ref, request),
    };
    return caller;
  }

  private auditorFor(caller: string, request?: Request): Caller['audited'] {
    return async (eventId, meta, action) => {
      const audit = await this.services.auditor.createEvent({
        eventId,
        severityLevel: ROUTINE_EVENTS.includes(eventId) ? 'low' : 'medium',
        meta: { ...meta, caller },
        request,
      });
      try {
        const result = await action();
        await audit.success();
        return result;
      } catch (error) {
        assertError(error);
        await audit.fail({ error });
        throw error;
      }
    };
  }
}
