import type {
  AuditorService,
  AuthService,
  BackstageCredentials,
  BackstageServicePrincipal,
  BackstageUserPrincipal,
  PermissionsService,
  UserInfoService,
} from '@backstage/backend-plugin-api';
import { assertError, AuthenticationError } from '@backstage/errors';
import { catalogEntityReadPermission } from '@backstage/plugin-catalog-common/alpha';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import {
  AuthorizeResult,
  type PolicyDecision,
  type ResourcePermission,
} from '@backstage/plugin-permission-common';
import {
  dataRefreshAdminPermission,
  dataRefreshDataReadPermission,
  dataRefreshManagePermission,
  dataRefreshRunPermission,
  type KeyPurpose,
} from 'backstage-plugin-data-refresh-common';
import type { Request } from 'express';
import type { Context } from '../Context';
import type { DashboardRecord } from '../dashboards/DashboardRecord';
import { useKey } from '../keys/keys';
import type { Origin } from '../sources/Source';
import type { Caller } from './Caller';
import { grantOfRoles, type Grant } from './roles';
import { Visibility } from './Visibility';

export interface AccessServices {
  auditor: AuditorService;
  auth: AuthService;
  catalog: CatalogService;
  permissions: PermissionsService;
  userInfo: UserInfoService;
}

const PERMISSIONS = [
  dataRefreshDataReadPermission,
  dataRefreshRunPermission,
  dataRefreshManagePermission,
];

type Credentials = BackstageCredentials<
  BackstageUserPrincipal | BackstageServicePrincipal
>;

/**
 * Works out what callers may do. Backstage's permissions are off in a default
 * install, so a user needs both a role and the policy's consent. A service has
 * what its token's access restrictions allow.
 */
export class Access {
  private readonly visibility: Visibility;

  constructor(
    private readonly context: Context,
    private readonly services: AccessServices,
  ) {
    this.visibility = new Visibility(services.catalog, context.clock);
  }

  async callerOf(credentials: Credentials, request?: Request): Promise<Caller> {
    const { auth, catalog, permissions, userInfo } = this.services;
    const { principal } = credentials;
    const isUser = principal.type === 'user';
    const ref = isUser ? principal.userEntityRef : principal.subject;

    const [[see, ...decisions], info] = await Promise.all([
      permissions.authorizeConditional(
        [catalogEntityReadPermission, ...PERMISSIONS].map(permission => ({
          permission,
        })),
        { credentials },
      ),
      isUser ? userInfo.getUserInfo(credentials) : undefined,
    ]);
    const ownershipRefs = info
      ? [ref, ...info.ownershipEntityRefs].map(each => each.toLowerCase())
      : [];

    const rolesOn = (dashboard: DashboardRecord): Grant =>
      isUser
        ? grantOfRoles(this.context, ownershipRefs, dashboard)
        : { run: true, manage: true, mayRead: () => true };

    return {
      kind: principal.type,
      ref,
      ownershipRefs,
      visible: await this.visibility.refsOf(ref, credentials, see),

      isAdmin: async () => {
        if (
          isUser &&
          !ownershipRefs.some(each =>
            this.context.settings.admins.includes(each),
          )
        ) {
          return false;
        }
        const [{ result }] = await permissions.authorize(
          [{ permission: dataRefreshAdminPermission }],
          { credentials },
        );
        return result === AuthorizeResult.ALLOW;
      },

      grantsOn: async dashboards => {
        const refs = dashboards.map(({ entityRef }) => entityRef);
        const [readable, runnable, manageable] = await Promise.all(
          PERMISSIONS.map((permission, index) =>
            this.consented(credentials, permission, decisions[index], refs),
          ),
        );
        return dashboards.map(rolesOn).map((roles, index) => ({
          run: roles.run && runnable.has(refs[index]),
          manage: roles.manage && manageable.has(refs[index]),
          mayRead: origins =>
            readable.has(refs[index]) && roles.mayRead(origins),
        }));
      },

      readEntity: async entityRef => {
        if (see.result === AuthorizeResult.DENY) {
          return undefined;
        }
        // A token restricted to this plugin cannot be passed on to the catalog.
        return catalog.getEntityByRef(entityRef, {
          credentials: isUser
            ? credentials
            : await auth.getOwnServiceCredentials(),
        });
      },

      audited: this.auditorFor(ref, request),
    };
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
    const { entityRef, trustedWith } = key;
    const ref = `key:${key.hint}`;
    const mayRead = (origins: Origin[]): boolean =>
      purpose === 'data' &&
      origins.every(
        ({ source, restricted }) => !restricted || trustedWith.includes(source),
      );
    return {
      kind: 'service',
      ref,
      key: { entityRef },
      ownershipRefs: [],
      visible: new Set([entityRef]),
      isAdmin: async () => false,
      grantsOn: async dashboards =>
        dashboards.map(() => ({
          run: purpose === 'ping' || purpose === 'report',
          manage: false,
          mayRead,
        })),
      readEntity: async () => undefined,
      // Without the request, which holds the key.
      audited: this.auditorFor(ref),
    };
  }

  private auditorFor(caller: string, request?: Request): Caller['audited'] {
    return async (event, action) => {
      const meta = { ...event.meta, caller };
      const audit = await this.services.auditor.createEvent({
        ...event,
        meta,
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

  /** Those of `entityRefs` on which the policy grants a permission. */
  private async consented(
    credentials: Credentials,
    permission: ResourcePermission,
    decision: PolicyDecision,
    entityRefs: string[],
  ): Promise<Set<string>> {
    if (decision.result !== AuthorizeResult.CONDITIONAL || !entityRefs.length) {
      return new Set(
        decision.result === AuthorizeResult.ALLOW ? entityRefs : [],
      );
    }
    const answers = await this.services.permissions.authorize(
      entityRefs.map(resourceRef => ({ permission, resourceRef })),
      { credentials },
    );
    return new Set(
      entityRefs.filter((_, i) => answers[i].result === AuthorizeResult.ALLOW),
    );
  }
}
