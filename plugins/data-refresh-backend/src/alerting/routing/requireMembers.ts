import type { AuthService } from '@backstage/backend-plugin-api';
import {
  RELATION_HAS_MEMBER,
  RELATION_OWNED_BY,
  RELATION_PARENT_OF,
} from '@backstage/catalog-model';
import type { CatalogService } from '@backstage/plugin-catalog-node';
import {
  DeliveryError,
  type AlertChannelType,
} from 'backstage-plugin-data-refresh-node';

interface Services {
  auth: AuthService;
  catalog: CatalogService;
}

/** Follows a ref as the notifications plugin does, until it comes to a user. */
async function leadsToUser(
  { auth, catalog }: Services,
  entityRef: string,
): Promise<boolean> {
  const credentials = await auth.getOwnServiceCredentials();
  const refs = new Set([entityRef]);
  for (const ref of refs) {
    if (ref.startsWith('user:')) {
      return true;
    }
    const followed = ref.startsWith('group:')
      ? [RELATION_HAS_MEMBER, RELATION_PARENT_OF]
      : [RELATION_OWNED_BY];
    const entity = await catalog.getEntityByRef(ref, { credentials });
    entity?.relations
      ?.filter(({ type }) => followed.includes(type))
      .forEach(({ targetRef }) => refs.add(targetRef));
  }
  return false;
}

/** Backstage accepts a notification for an empty or unknown group. That is no delivery. */
export function requireMembers<T>(
  channel: AlertChannelType<T>,
  services: Services,
): AlertChannelType<T> {
  return {
    ...channel,
    async send(settings, message, context) {
      if (!(await leadsToUser(services, context.recipient!))) {
        // Not permanent: the catalog may not have read the group yet.
        throw new DeliveryError('It has no members in the catalog');
      }
      await channel.send(settings, message, context);
    },
  };
}
