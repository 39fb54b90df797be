import { Box, Flex, Text } from '@backstage/ui';
import type { ReactNode } from 'react';
import { Note } from './Note';
import styles from './Panel.module.css';

/** A section of a dashboard's page, with a heading if it has a title. */
export function Panel(props: {
  title?: string;
  note?: ReactNode;
  action?: ReactNode;
  children: ReactNode;
}): JSX.Element {
  const { title, note, action } = props;
  return (
    <Box as="section" bg="neutral" className={styles.panel} aria-label={title}>
      {title && (
        <Flex align="center" justify="between" gap="3">
          <div>
            <Text as="h3" variant="body-large" weight="bold">
              {title}
            </Text>
            <Note>{note}</Note>
          </div>
          {action}
        </Flex>
      )}
      {props.children}
    </Box>
  );
}
