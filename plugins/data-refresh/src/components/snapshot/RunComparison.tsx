import { Flex, Text } from '@backstage/ui';
import type {
  Column,
  Comparison,
  DatasetRows,
  Run,
} from 'backstage-plugin-data-refresh-common';
import { SNAPSHOT_TIMEOUT, useLoaded } from '../../live/useLoaded';
import { useTranslate } from '../../translation';
import { Await } from '../common/loading/Await';
import { DataGrid } from '../common/lists/DataGrid';
import { EmptyState } from '../common/layout/EmptyState';
import { Note } from '../common/layout/Note';
import { ColumnChanges } from './ColumnChanges';
import styles from './Snapshot.module.css';

function RowChanges(props: {
  kind: 'changed' | 'added' | 'removed';
  total: number;
  columns: Column[];
  rows: DatasetRows['rows'];
  before?: DatasetRows['rows'];
}): JSX.Element | null {
  const { kind, total, ...grid } = props;
  const t = useTranslate();
  const title = t(`compare.${kind}`, { count: total });
  const shown = grid.rows.length;
  return total === 0 ? null : (
    <Flex direction="column" gap="2">
      <Flex align="baseline" gap="2">
        <Text as="h4" weight="bold">
          {title}
        </Text>
        <Note>{shown < total && t('compare.first', { count: shown })}</Note>
      </Flex>
      <DataGrid label={title} {...grid} />
    </Flex>
  );
}

function Differences({ comparison }: { comparison: Comparison }): JSX.Element {
  const { columns, key, added, removed, changed } = comparison;
  const t = useTranslate();
  const reshaped =
    [columns.added, columns.removed, columns.retyped].flat().length > 0;
  if (!reshaped && ![added, removed, changed].some(part => part?.total)) {
    return <EmptyState description={t('compare.same')} />;
  }
  return (
    <>
      <Note>
        {key
          ? t('compare.key', { columns: key.join(', ') })
          : t('compare.noKey')}
      </Note>
      {reshaped && (
        <>
          <ColumnChanges columns={columns} />
          <Note>{t('compare.onShared')}</Note>
        </>
      )}
      {changed && (
        <RowChanges
          kind="changed"
          total={changed.total}
          columns={columns.shared}
          rows={changed.rows.map(({ after }) => after)}
          before={changed.rows.map(({ before }) => before)}
        />
      )}
      <RowChanges kind="added" columns={columns.shared} {...added} />
      <RowChanges kind="removed" columns={columns.shared} {...removed} />
    </>
  );
}

/** What became different between two runs, always read from the older to the newer. */
export function RunComparison(props: {
  runs: [Run, Run];
  dataset: string;
}): JSX.Element {
  const { runs, dataset } = props;
  const t = useTranslate();
  const [from, to] = [...runs].sort((a, b) => a.number - b.number);
  const query = { from: from.id, to: to.id };
  const loaded = useLoaded(
    ['comparison', dataset, query],
    api => api.compare(to.entityRef, dataset, query),
    SNAPSHOT_TIMEOUT,
  );
  return (
    <Flex className={styles.comparison} direction="column" gap="3">
      <Text as="h3" variant="body-large" weight="bold">
        {t('compare.title', {
          from: String(from.number),
          to: String(to.number),
        })}
      </Text>
      <Await loaded={loaded}>
        {comparison => <Differences comparison={comparison} />}
      </Await>
    </Flex>
  );
}
