import { Text } from '@backstage/ui';

/** Stands where there is no value. */
export function Blank(): JSX.Element {
  return <Text color="secondary">–</Text>;
}
