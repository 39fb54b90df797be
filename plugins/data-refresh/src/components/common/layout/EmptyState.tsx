import { Flex, Text } from '@backstage/ui';
import type { ReactNode } from 'react';

export function EmptyState(props: {
  title?: string;
  description: string;
  children?: ReactNode;
}): JSX.Element {
  return (
    <Flex direction="column" align="center" gap="2" px="4" py="10">
      {props.title && (
        <Text as="h2" variant="body-large" weight="bold">
          {props.title}
        </Text>
      )}
      <Text
        as="p"
        color="secondary"
        style={{ maxWidth: '32rem', textAlign: 'center' }}
      >
        {props.description}
      </Text>
      {props.children}
    </Flex>
  );
}
