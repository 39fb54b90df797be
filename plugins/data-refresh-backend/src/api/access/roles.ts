import {
  EVERYONE,
  type Abilities,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Origin } from '../../query/sources/Source';
import type { SourceContext } from '../../refresh/SourceContext';
import {
  operatorsOf,
  trustedOwnerOf,
  type DashboardRecord,
} from '../../verdict/dashboards/DashboardRecord';

/** What a caller may do with one dashboard. */
export interface Grant extends Omit<Abilities, 'readData'> {
  /** Whether they may read what came from these sources. */
  mayRead(origins: Origin[]): boolean;
}

export function abilitiesOf(
  { run, manage, mayRead }: Grant,
  origin: Origin,
): Abilities {
  return { readData: mayRead([origin]), run, manage };
}

/** What a user's roles allow, before the permission policy has its say. */
export function grantOfRoles(
  { settings, sources }: Pick<SourceContext, 'settings' | 'sources'>,
  ownershipRefs: string[],
  dashboard: Pick<
    DashboardRecord,
    'owner' | 'operators' | 'readers' | 'projectOwner' | 'claimed'
  >,
): Grant {
  const isAmong = (refs: (string | null)[]): boolean =>
    [EVERYONE, ...ownershipRefs].some(ref => refs.includes(ref));

  const admin = isAmong(settings.admins);
  const { operators, readers, projectOwner } = dashboard;
  const manage = admin || isAmong([projectOwner, trustedOwnerOf(dashboard)]);
  const run = admin || isAmong(operatorsOf(dashboard));
  const reader = manage || isAmong([...operators, ...readers]);
  return {
    manage,
    run,
    mayRead: origins =>
      origins.length === 0
        ? reader
        : origins.every(({ source, restricted }) =>
            restricted
              ? admin || isAmong(sources.get(source)?.readers ?? [])
              : reader,
          ),
  };
}
