import { stringifyEntityRef } from '@backstage/catalog-model';
import { useEntity } from '@backstage/plugin-catalog-react';
import { Overview } from './Overview';

export function EntityTab(): JSX.Element {
  const { entity } = useEntity();
  return (
    <Overview
      entity={stringifyEntityRef(entity)}
      isDashboard={entity.spec?.refresh !== undefined}
    />
  );
}
