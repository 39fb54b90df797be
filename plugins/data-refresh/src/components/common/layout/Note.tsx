import { Text } from '@backstage/ui';
import { Children, Fragment, type ReactNode } from 'react';

/** A line of small grey text. Dots separate the children that are not empty. */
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
