import type {
  AuditorService,
  AuthService,
} from '@backstage/backend-plugin-api';
import { assertError, AuthenticationError } from '@backstage/errors';
import type { KeyPurpose } from 'backstage-plugin-data-refresh-common/internal';
import type { Request } from 'express';
import { recordActivity } from '../../platform/activity';
import { useKey, useProjectKey } from '../../platform/keys';
import type { Origin } from '../../query/sources/Source';
import type { SourceContext } from '../../refresh/SourceContext';
import { findDashboards } from '../../verdict/dashboards/DashboardRecord';
import { requireDashboard } from './authorize';
import type { Caller, Rights } from './Caller';
import type { Credentials, Decisions, PolicyServices } from './Decisions';
import { RecentDecisions } from './RecentDecisions';
import { grantOfRoles, type Grant } from './roles';

export interface AccessServices extends PolicyServices {
  auditor: AuditorService;
  auth: AuthService;
}

const ROUTINE_EVENTS = ['data-fetch', 'run-report'];

const EVERY_ROLE: Grant = { run: true, manage: true, mayRead: () => true };
const NO_ROLE: Grant = { run: false, manage: false, mayRead: () => false };

/**
 * Works out what callers may do. Backstage's permissions are off in a default
 * install, so a user needs both a role and the policy's consent. A service has
 * what its token's access restrictions allow.
 */
export class Access {
  readonly decisions: RecentDecisions;

  constructor(
    private readonly context: SourceContext,
    private readonly services: AccessServices,
  ) {
    this.decisions = new RecentDecisions(context, services);
  }

  async callerOf(credentials: Credentials, request?: Request): Promise<Caller> {
    const { auth, catalog } = this.services;
    const { principal } = credentials;
    const isUser = principal.type === 'user';
    const fresh = this.decisions.fresh(credentials);
    const recent = isUser ? await this.decisions.recent(credentials) : fresh;

    const hasAdminRole = async (decisions: Decisions): Promise<boolean> =>
      !isUser ||
      (await decisions.ownershipRefs()).some(each =>
        this.context.settings.admins.includes(each),
      );
    const rightsBy = (decisions: Decisions): Rights => ({
      isAdmin: async () =>
        (await hasAdminRole(decisions)) && decisions.isAdmin(),
      grantsOn: async dashboards => {
        const [consents, ownershipRefs] = await Promise.all([
          decisions.consentsOn(dashboards.map(({ entityRef }) => entityRef)),
          decisions.ownershipRefs(),
        ]);
        return consents.map(({ see, read, run, manage }, index) => {
          const roles = isUser
            ? grantOfRoles(this.context, ownershipRefs, dashboards[index])
            : EVERY_ROLE;
          // Having seen a dashboard a moment ago does not allow acting on it now.
          return isUser && !see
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
        ref: isUser ? principal.userEntityRef : principal.subject,
        ownershipRefs: await recent.ownershipRefs(),
        visible: await recent.visible(),
        stillSees: async ref => (await recent.consentsOn([ref]))[0].see,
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
      stillSees: async () => true,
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
      stillSees: async () => false,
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
