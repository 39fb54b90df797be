import { stringifyEntityRef } from '@backstage/catalog-model';
import { useEntity } from '@backstage/plugin-catalog-react';
import { Overview } from './Overview';

export function EntityTab(): JSX.Element {
  return <Overview entity={stringifyEntityRef(useEntity().entity)} />;
}
