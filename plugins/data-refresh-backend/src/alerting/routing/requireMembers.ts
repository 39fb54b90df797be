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

import { unlessAborted } from '../channels/errors';
import { AWAITING_CATALOG } from '../outbox/backoff';
import { EVERYONE } from './everyone';

interface Services {
  auth: AuthService;
  catalog: CatalogService;
}

/** Follows a ref as the notifications plugin does, until it comes to a user who exists. */
async function leadsToUser(
  { auth, catalog }: Services,
  entityRef: string,
): Promise<boolean> {
  const credentials = await auth.getOwnServiceCredentials();
  const refs = new Set([entityRef]);
  for (const ref of refs) {
    const entity = await catalog.getEntityByRef(ref, { credentials });
    if (entity && ref.startsWith('user:')) {
      return true;
    }
    const followed = ref.startsWith('group:')
      ? [RELATION_HAS_MEMBER, RELATION_PARENT_OF]
      : [RELATION_OWNED_BY];
    entity?.relations
      ?.filter(({ type }) => followed.includes(type))
      .forEach(({ targetRef }) => refs.add(targetRef));
  }
  return false;
}

/** Why a ref reaches nobody, if it does. */
async function absenceOf(
  services: Services,
  entityRef: string,
): Promise<string | undefined> {
  const { auth, catalog } = services;
  if (await leadsToUser(services, entityRef)) {
    return undefined;
  }
  const { items } = await catalog.queryEntities(
    { filter: { kind: 'user' }, fields: ['kind'], limit: 1 },
    { credentials: await auth.getOwnServiceCredentials() },
  );
  if (items.length === 0) {
    return AWAITING_CATALOG;
  }
  return entityRef.startsWith('user:')
    ? 'There is no such user in the catalog'
    : 'It has no members in the catalog';
}

/** Backstage accepts a notification for an empty group, or for a group or user that does not exist. That is no delivery. */
export function requireMembers<T>(
  channel: AlertChannelType<T>,
  services: Services,
): AlertChannelType<T> {
  return {
    ...channel,
    async send(settings, message, context) {
      const { recipient, signal } = context;
      const absence =
        recipient !== EVERYONE &&
        (await unlessAborted(signal, () =>
          absenceOf(services, recipient!).catch(
            () => 'The catalog could not be read',
          ),
        ));
      if (absence) {
        // Not permanent: the catalog may not have read the recipient yet.
        throw new DeliveryError(absence);
      }
      await channel.send(settings, message, context);
    },
  };
}
