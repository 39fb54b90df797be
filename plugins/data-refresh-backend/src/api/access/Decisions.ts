import type {
  BackstageCredentials,
  PermissionsService,
} from '@backstage/backend-plugin-api';
import { stringifyEntityRef } from '@backstage/catalog-model';
import { catalogEntityReadPermission } from '@backstage/plugin-catalog-common/alpha';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import {
  AuthorizeResult,
  type ResourcePermission,
} from '@backstage/plugin-permission-common';
import {
  dataRefreshAdminPermission,
  dataRefreshDataReadPermission,
  dataRefreshManagePermission,
  dataRefreshRunPermission,
} from 'backstage-plugin-data-refresh-common';
import { chunk, max, once } from 'lodash';
import { DASHBOARD_FILTER, REF_FIELDS } from '../../catalog/catalogQuery';
import type { Scope } from '../../verdict/board/BoardView';

export interface PolicyServices {
  catalog: CatalogService;
  permissions: PermissionsService;
}

/** What the permission policy allows on one dashboard. */
interface Consent {
  read: boolean;
  run: boolean;
  manage: boolean;
}

const PERMISSIONS = [
  catalogEntityReadPermission,
  dataRefreshDataReadPermission,
  dataRefreshRunPermission,
  dataRefreshManagePermission,
];

/** The permission backend and the catalog refuse a request of over 100 kB. */
const REQUEST_BYTES = 90_000;

const sizeOf = (value: object): number =>
  Buffer.byteLength(JSON.stringify(value));

/** What the permission policy says of one caller. It asks each question once. */
export class Decisions {
  private readonly consents = new Map<string, Consent>();
  private admin?: AuthorizeResult;

  constructor(
    private readonly services: PolicyServices,
    private readonly credentials: BackstageCredentials,
  ) {}

  async isAdmin(): Promise<boolean> {
    this.admin ??= (
      await this.services.permissions.authorize(
        [{ permission: dataRefreshAdminPermission }],
        { credentials: this.credentials },
      )
    )[0].result;
    return this.admin === AuthorizeResult.ALLOW;
  }

  /** Whether they have `data-refresh.run` on every entity. */
  async runsAnything(): Promise<boolean> {
    const decisions = await this.decide();
    const { result } = decisions[PERMISSIONS.indexOf(dataRefreshRunPermission)];
    return result === AuthorizeResult.ALLOW;
  }

  async seesAnyEntity(): Promise<boolean> {
    const [see] = await this.decide();
    return see.result !== AuthorizeResult.DENY;
  }

  /** The dashboards on which they have `catalog.entity.read`. */
  readonly visible = once(async (): Promise<Scope> => {
    const [{ result }] = await this.decide();
    if (result === AuthorizeResult.ALLOW) {
      return 'all';
    }
    const refs = new Set<string>();
    if (result === AuthorizeResult.CONDITIONAL) {
      // Only the catalog can evaluate its conditions, so it is asked as the user.
      const pages = this.services.catalog.streamEntities(
        { filter: DASHBOARD_FILTER, fields: REF_FIELDS },
        { credentials: this.credentials },
      );
      for await (const page of pages) {
        page.forEach(entity => refs.add(stringifyEntityRef(entity)));
      }
    }
    return refs;
  });

  async consentsOn(entityRefs: string[]): Promise<Consent[]> {
    const unasked = entityRefs.filter(ref => !this.consents.has(ref));
    const [read, run, manage] = await Promise.all(
      [
        dataRefreshDataReadPermission,
        dataRefreshRunPermission,
        dataRefreshManagePermission,
      ].map(each => this.allows(each, unasked)),
    );
    unasked.forEach((ref, i) =>
      this.consents.set(ref, { read: read[i], run: run[i], manage: manage[i] }),
    );
    return entityRefs.map(ref => this.consents.get(ref)!);
  }

  private readonly decide = once(() =>
    this.services.permissions.authorizeConditional(
      PERMISSIONS.map(permission => ({
        permission,
      })),
      { credentials: this.credentials },
    ),
  );

  /** For each of some entities, whether they have one of `PERMISSIONS` on it. */
  async allows(
    permission: ResourcePermission<'catalog-entity'>,
    entityRefs: string[],
  ): Promise<boolean[]> {
    const decision = (await this.decide())[PERMISSIONS.indexOf(permission)];
    if (decision.result !== AuthorizeResult.CONDITIONAL) {
      return entityRefs.map(() => decision.result === AuthorizeResult.ALLOW);
    }
    const questions = entityRefs.map(resourceRef => ({
      permission,
      resourceRef,
    }));
    // The permission backend passes each question on to the catalog, with a copy of the conditions.
    const size = sizeOf(decision) + (max(questions.map(sizeOf)) ?? 0);
    const allowed: boolean[] = [];
    for (const some of chunk(
      questions,
      Math.floor(REQUEST_BYTES / size) || 1,
    )) {
      const answers = await this.services.permissions.authorize(some, {
        credentials: this.credentials,
      });
      allowed.push(
        ...answers.map(({ result }) => result === AuthorizeResult.ALLOW),
      );
    }
    return allowed;
  }
}
