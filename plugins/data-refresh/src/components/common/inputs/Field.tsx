import { Flex } from '@backstage/ui';
import type { ReactNode } from 'react';
import { ErrorText } from '../layout/ErrorText';

/** A control with its validation error below. */
export function Field(props: {
  problem?: string | false;
  children: ReactNode;
}): JSX.Element {
  return (
    <Flex direction="column" gap="1">
      {props.children}
      {props.problem && <ErrorText role="alert">{props.problem}</ErrorText>}
    </Flex>
  );
}
