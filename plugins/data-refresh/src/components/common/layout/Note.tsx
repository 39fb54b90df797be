import { Text } from '@backstage/ui';
import { Children, Fragment, type ReactNode } from 'react';

/** A quiet second line. Its children are set apart by dots, and empty ones left out. */
export function Note({ children }: { children: ReactNode }): JSX.Element {
  const parts = Children.toArray(children).filter(part => part !== '');
  return (
    <Text as="div" variant="body-small" color="secondary">
      {parts.map((part, index) => (
        <Fragment key={index}>
          {index > 0 && ' · '}
          {part}
        </Fragment>
      ))}
    </Text>
  );
}
