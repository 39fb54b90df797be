import type {
  AuditorService,
  AuthService,
  BackstageCredentials,
  BackstageServicePrincipal,
  BackstageUserPrincipal,
  PermissionsService,
  UserInfoService,
} from '@backstage/backend-plugin-api';
import { assertError } from '@backstage/errors';
import { catalogEntityReadPermission } from '@backstage/plugin-catalog-common/alpha';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import {
  AuthorizeResult,
  type PolicyDecision,
  type ResourcePermission,
} from '@backstage/plugin-permission-common';
import {
  dataRefreshDataReadPermission,
  dataRefreshRunPermission,
  type Abilities,
} from 'backstage-plugin-data-refresh-common';
import type { Request } from 'express';
import type { Context } from '../Context';
import type { DashboardRecord } from '../dashboards/DashboardRecord';
import type { Caller } from './Caller';
import { abilitiesOfRoles } from './roles';
import { Visibility } from './Visibility';

export interface AccessServices {
  auditor: AuditorService;
  auth: AuthService;
  catalog: CatalogService;
  permissions: PermissionsService;
  userInfo: UserInfoService;
}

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
    const { auditor, auth, catalog, permissions, userInfo } = this.services;
    const { principal } = credentials;
    const isUser = principal.type === 'user';
    const ref = isUser ? principal.userEntityRef : principal.subject;

    const [[see, readData, run], info] = await Promise.all([
      permissions.authorizeConditional(
        [
          catalogEntityReadPermission,
          dataRefreshDataReadPermission,
          dataRefreshRunPermission,
        ].map(permission => ({ permission })),
        { credentials },
      ),
      isUser ? userInfo.getUserInfo(credentials) : undefined,
    ]);
    const ownershipRefs = info
      ? [ref, ...info.ownershipEntityRefs].map(each => each.toLowerCase())
      : [];

    const rolesOn = (dashboard: DashboardRecord): Abilities =>
      isUser
        ? abilitiesOfRoles(
            ownershipRefs,
            dashboard,
            this.context.settings.admins,
          )
        : { readData: true, run: true };

    return {
      kind: principal.type,
      ref,
      ownershipRefs,
      visible: await this.visibility.refsOf(ref, credentials, see),

      abilitiesOn: async dashboards => {
        const withRole = (ability: keyof Abilities): string[] =>
          dashboards.filter(d => rolesOn(d)[ability]).map(d => d.entityRef);
        const [readable, runnable] = await Promise.all([
          this.consented(
            credentials,
            dataRefreshDataReadPermission,
            readData,
            withRole('readData'),
          ),
          this.consented(
            credentials,
            dataRefreshRunPermission,
            run,
            withRole('run'),
          ),
        ]);
        return dashboards.map(({ entityRef }) => ({
          readData: readable.has(entityRef),
          run: runnable.has(entityRef),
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

      audited: async (event, action) => {
        const meta = { ...event.meta, caller: ref };
        const audit = await auditor.createEvent({ ...event, meta, request });
        try {
          const result = await action();
          await audit.success();
          return result;
        } catch (error) {
          assertError(error);
          await audit.fail({ error });
          throw error;
        }
      },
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
