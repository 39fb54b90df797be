import { Flex, Text } from '@backstage/ui';
import type { ReactNode } from 'react';

/** A control, and under it what is wrong with its value. */
export function Field(props: {
  problem?: string | false;
  children: ReactNode;
}): JSX.Element {
  return (
    <Flex direction="column" gap="1">
      {props.children}
      {props.problem && (
        <Text as="p" role="alert" variant="body-small" color="danger">
          {props.problem}
        </Text>
      )}
    </Flex>
  );
}
