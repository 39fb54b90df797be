import { useEntityPresentation } from '@backstage/plugin-catalog-react';

const FULL_REF = /^[^:/]+:[^:/]+\/[^:/]+$/;

function CatalogName({ entityRef }: { entityRef: string }): JSX.Element {
  const { primaryTitle } = useEntityPresentation(entityRef, {
    defaultKind: entityRef.startsWith('user:') ? 'user' : 'group',
  });
  return <>{primaryTitle}</>;
}

/** An owner or user, named as the rest of the portal names them. A service's name is shown as it is. */
export function EntityName({ entityRef }: { entityRef: string }): JSX.Element {
  return FULL_REF.test(entityRef) ? (
    <CatalogName entityRef={entityRef} />
  ) : (
    <>{entityRef}</>
  );
}
