import { RELATION_MEMBER_OF } from '@backstage/catalog-model';
import { InputError } from '@backstage/errors';
import {
  ME,
  NOBODY,
  quote,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Assignee } from '../../alerting/incidents/announceAssignment';
import type { Caller } from '../access/Caller';
import { completeRef, targetsOf } from './scope';

/** The ref of the user whom some text names, or null for nobody. */
export function assigneeRefOf(
  caller: Caller,
  given: string | null,
): string | null {
  if (given === null || given === NOBODY) {
    return null;
  }
  if (given === ME && caller.kind !== 'user') {
    throw new InputError(
      `assignee: A service token is not a user, so it cannot use "${ME}". Name a user.`,
    );
  }
  const ref = completeRef(given === ME ? caller.ref : given, 'user');
  if (!ref?.startsWith('user:')) {
    throw new InputError(
      `assignee: ${quote(given)} is not a user's name or ref.`,
    );
  }
  return ref;
}

export function isCaller(caller: Caller, ref: string): boolean {
  return ref === caller.ref.toLowerCase();
}

/** The caller, or a user whom the caller can find in the catalog. */
export async function requireAssignee(
  caller: Caller,
  given: string | null,
): Promise<Assignee | null> {
  const ref = assigneeRefOf(caller, given);
  if (ref === null) {
    return null;
  }
  if (isCaller(caller, ref)) {
    return { ref, groups: caller.ownershipRefs };
  }
  const [user] = await caller.readEntities([ref]);
  if (!user) {
    throw new InputError(`assignee: There is no user ${ref} in the catalog.`);
  }
  return { ref, groups: targetsOf(user, [RELATION_MEMBER_OF]) };
}
