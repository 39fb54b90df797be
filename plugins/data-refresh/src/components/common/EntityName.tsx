import { useEntityPresentation } from '@backstage/plugin-catalog-react';

/** An owner or user, named as the rest of the portal names them. */
export function EntityName(props: { entityRef: string }): JSX.Element {
  const { primaryTitle } = useEntityPresentation(props.entityRef, {
    defaultKind: props.entityRef.startsWith('user:') ? 'user' : 'group',
  });
  return <>{primaryTitle}</>;
}
