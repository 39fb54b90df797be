import { Card, Flex, Text } from '@backstage/ui';
import type { Page } from 'backstage-plugin-data-refresh-common';
import type { Loaded } from '../../live/useLoaded';
import { Await } from '../common/loading/Await';
import { EmptyState } from '../common/layout/EmptyState';
import { ListTable, type ListColumn } from '../common/lists/ListTable';

/** A table of named things that comes whole, with its loading, empty and error states. */
export function Listing<T extends { name: string }>(props: {
  label: string;
  /** Shows the label as a heading. */
  headed?: boolean;
  loaded: Loaded<Page<T>>;
  columns: ListColumn<T>[];
  empty?: string;
}): JSX.Element {
  const { label, headed, loaded, columns, empty = '' } = props;
  return (
    <Flex direction="column" gap="2">
      {headed && (
        <Text as="h2" variant="body-large" weight="bold">
          {label}
        </Text>
      )}
      <Await loaded={loaded}>
        {({ items }) => (
          <Card style={{ padding: 0 }}>
            {items.length > 0 ? (
              <ListTable
                label={label}
                columns={columns}
                items={items}
                idOf={({ name }) => name}
                stale={loaded.isPrevious}
              />
            ) : (
              <EmptyState description={empty} />
            )}
          </Card>
        )}
      </Await>
    </Flex>
  );
}
