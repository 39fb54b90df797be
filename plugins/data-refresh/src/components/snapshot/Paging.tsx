import { Button, Flex, NumberField, Text } from '@backstage/ui';
import { useTranslate } from '../../translation';
import { EmptyState } from '../common/layout/EmptyState';
import { Pager } from '../common/lists/Pager';
import styles from './Snapshot.module.css';

export const PAGE_SIZE = 100;

/** Previous and next, and a field that goes straight to any page. */
export function Paging(props: {
  page: number;
  totalRows: number;
  turnTo: (page: number) => void;
}): JSX.Element {
  const { page, totalRows, turnTo } = props;
  const t = useTranslate();
  const pages = Math.ceil(totalRows / PAGE_SIZE);
  if (page > pages) {
    return (
      <EmptyState description={t('viewer.pastEnd')}>
        <Button variant="secondary" onPress={() => turnTo(1)}>
          {t('paging.first')}
        </Button>
      </EmptyState>
    );
  }
  return (
    <div className={styles.paging}>
      {pages > 2 && (
        <Flex align="center" gap="2">
          <Text aria-hidden>{t('viewer.page')}</Text>
          <NumberField
            className={styles.page}
            aria-label={t('viewer.page')}
            minValue={1}
            maxValue={pages}
            step={1}
            value={page}
            onChange={typed => turnTo(typed || page)}
          />
          <Text>{t('viewer.pages', { count: pages })}</Text>
        </Flex>
      )}
      <Pager
        pageSize={PAGE_SIZE}
        page={page - 1}
        total={totalRows}
        hasNext={page < pages}
        onPrevious={() => turnTo(page - 1)}
        onNext={() => turnTo(page + 1)}
      />
    </div>
  );
}
