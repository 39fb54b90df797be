import { Button, Flex, Text } from '@backstage/ui';
import type {
  Comparison,
  Run,
  RunComparison as Summary,
} from 'backstage-plugin-data-refresh-common';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { ALL_ROWS } from '../../view/view';
import { EmptyState } from '../common/layout/EmptyState';
import { Note } from '../common/layout/Note';
import { Toolbar } from '../common/layout/Toolbar';
import { Await } from '../common/loading/Await';
import { ColumnChanges } from './ColumnChanges';
import { RowChanges, useComparison, type Compared } from './RowChanges';
import styles from './Snapshot.module.css';

const KINDS = ['changed', 'added', 'removed'] as const;

function Differences(props: {
  compared: Compared;
  comparison: Comparison;
  /** The words for finding none. */
  same: string;
  /** Why every row differs, if only one run has the dataset. */
  onlyInOne?: string;
}): JSX.Element {
  const { compared, comparison, same, onlyInOne } = props;
  const { columns, key } = comparison;
  const t = useTranslate();
  const reshaped =
    [columns.added, columns.removed, columns.retyped].flat().length > 0;
  if (!onlyInOne && !reshaped && !KINDS.some(kind => comparison[kind]?.total)) {
    return <EmptyState description={same} />;
  }
  const matching = key
    ? t('compare.key', { columns: key.join(', ') })
    : t('compare.noKey');
  return (
    <>
      <Note>{onlyInOne ?? matching}</Note>
      {reshaped && (
        <>
          <ColumnChanges columns={columns} />
          <Note>{t('compare.onShared')}</Note>
        </>
      )}
      {KINDS.map(kind => (
        <RowChanges
          key={kind}
          kind={kind}
          compared={compared}
          firstPage={comparison}
        />
      ))}
    </>
  );
}

/** What became different in a dataset from an older run to a newer, and which others differ. */
export function RunComparison(props: {
  from: Run;
  to: Run;
  dataset: string;
  datasets: Summary['datasets'];
}): JSX.Element {
  const { from, to, dataset, datasets } = props;
  const t = useTranslate();
  const { setView } = useView();
  const compared = {
    entityRef: to.entityRef,
    dataset,
    from: from.id,
    to: to.id,
  };
  const loaded = useComparison(compared);
  const change = datasets.find(({ name }) => name === dataset)?.change;
  const others = datasets.filter(
    each => each.name !== dataset && each.change !== 'same',
  );
  const onlyIn = (change === 'added' && to) || (change === 'removed' && from);
  return (
    <Flex className={styles.comparison} direction="column" gap="3">
      <Text as="h3" variant="body-large" weight="bold">
        {t('compare.title', {
          from: String(from.number),
          to: String(to.number),
        })}
      </Text>
      {others.length > 0 && (
        <Toolbar>
          <Text>{t('compare.others')}</Text>
          {others.map(({ name }) => (
            <Button
              key={name}
              variant="secondary"
              onPress={() => setView({ ...ALL_ROWS, dataset: name })}
            >
              {name}
            </Button>
          ))}
        </Toolbar>
      )}
      <Await loaded={loaded}>
        {comparison => (
          <Differences
            compared={compared}
            comparison={comparison}
            same={t(others.length > 0 ? 'compare.sameDataset' : 'compare.same')}
            onlyInOne={
              onlyIn
                ? t('compare.onlyIn', { number: String(onlyIn.number) })
                : undefined
            }
          />
        )}
      </Await>
    </Flex>
  );
}
