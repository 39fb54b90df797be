import { Text } from '@backstage/ui';
import type { ReactNode } from 'react';

// The `danger` colour of Text has too little contrast at this size.
const STYLE = { color: 'var(--bui-negative-fg-subdued)' };

export function ErrorText(props: {
  role?: 'alert';
  children: ReactNode;
}): JSX.Element {
  return <Text as="p" variant="body-small" style={STYLE} {...props} />;
}
