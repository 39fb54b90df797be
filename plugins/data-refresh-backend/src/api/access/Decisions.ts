import type {
  BackstageCredentials,
  BackstageServicePrincipal,
  BackstageUserPrincipal,
  PermissionsService,
  UserInfoService,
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
import type { VisibleLists } from './VisibleLists';

export type Credentials = BackstageCredentials<
  BackstageUserPrincipal | BackstageServicePrincipal
>;

export interface PolicyServices {
  catalog: CatalogService;
  permissions: PermissionsService;
  userInfo: UserInfoService;
}

/** What the permission policy allows on one dashboard. */
interface Consent {
  see: boolean;
  read: boolean;
  run: boolean;
  manage: boolean;
}

/** In the order of a `Consent`. */
const PERMISSIONS = [
  catalogEntityReadPermission,
  dataRefreshDataReadPermission,
  dataRefreshRunPermission,
  dataRefreshManagePermission,
];

/** The permission backend and the catalog refuse a request of over 100 kB. */
const REQUEST_BYTES = 90_000;

/** The catalog asks the policy, and plans its query, again for each page. */
const LISTED_AT_ONCE = 2000;
/** A page of dashboards and a page of runs. */
const REPEATED_REFS = 150;

const sizeOf = (value: object): number =>
  Buffer.byteLength(JSON.stringify(value));

/** A caller's groups, and what the permission policy says of them. It asks each question once. */
export class Decisions {
  private readonly consents = new Map<string, Consent>();
  private admin?: AuthorizeResult;
  /** What requests have asked about, as opposed to `askAhead`. */
  private readonly wanted = { admin: false, refs: new Set<string>() };

  constructor(
    private readonly services: PolicyServices,
    private readonly lists: VisibleLists,
    readonly credentials: Credentials,
  ) {}

  /** A user's own ref and those of their groups. */
  readonly ownershipRefs = once(async (): Promise<string[]> => {
    const { credentials } = this;
    if (credentials.principal.type !== 'user') {
      return [];
    }
    const info = await this.services.userInfo.getUserInfo(credentials);
    return [
      credentials.principal.userEntityRef,
      ...info.ownershipEntityRefs,
    ].map(each => each.toLowerCase());
  });

  /** Asks anew what requests asked of some earlier decisions. */
  async askAhead({ wanted }: Decisions): Promise<void> {
    await Promise.all([
      wanted.admin && this.askIfAdmin(),
      this.askForConsents([...wanted.refs].slice(-REPEATED_REFS)),
    ]);
  }

  isAdmin(): Promise<boolean> {
    this.wanted.admin = true;
    return this.askIfAdmin();
  }

  consentsOn(entityRefs: string[]): Promise<Consent[]> {
    entityRefs.forEach(ref => this.wanted.refs.add(ref));
    return this.askForConsents(entityRefs);
  }

  private async askIfAdmin(): Promise<boolean> {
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
    const [decision] = await this.decide();
    const user = JSON.stringify(this.credentials.principal);
    if (decision.result === AuthorizeResult.CONDITIONAL) {
      return this.lists.get(user, decision, () => this.listVisible());
    }
    this.lists.forget(user);
    return decision.result === AuthorizeResult.ALLOW ? 'all' : new Set();
  });

  /** Only the catalog can evaluate its conditions, so it is asked as the user. */
  private async listVisible(): Promise<Set<string>> {
    const refs = new Set<string>();
    const pages = this.services.catalog.streamEntities(
      {
        filter: DASHBOARD_FILTER,
        fields: REF_FIELDS,
        pageSize: LISTED_AT_ONCE,
      },
      { credentials: this.credentials },
    );
    for await (const page of pages) {
      page.forEach(entity => refs.add(stringifyEntityRef(entity)));
    }
    return refs;
  }

  private async askForConsents(entityRefs: string[]): Promise<Consent[]> {
    const unasked = entityRefs.filter(ref => !this.consents.has(ref));
    const [see, read, run, manage] = await Promise.all(
      PERMISSIONS.map(each => this.allows(each, unasked)),
    );
    unasked.forEach((ref, i) =>
      this.consents.set(ref, {
        see: see[i],
        read: read[i],
        run: run[i],
        manage: manage[i],
      }),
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
  private async allows(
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
