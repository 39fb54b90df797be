import { Text } from '@backstage/ui';

/** A dash in place of a missing value. */
export function NoValue(): JSX.Element {
  return <Text color="secondary">–</Text>;
}
