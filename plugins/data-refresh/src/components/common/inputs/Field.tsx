import { Flex } from '@backstage/ui';
import type { ReactNode } from 'react';
import { ErrorText } from '../layout/ErrorText';

/** A control, and under it what is wrong with its value. */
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
