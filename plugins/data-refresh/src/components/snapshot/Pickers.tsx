import { Select } from '@backstage/ui';
import type {
  Dashboard,
  DatasetChange,
  Run,
} from 'backstage-plugin-data-refresh-common/internal';
import { useTranslate, type Translate } from '../../translation';
import { useView } from '../../view/useView';
import { ALL_ROWS, type View } from '../../view/view';
import { Note } from '../common/layout/Note';
import styles from './Snapshot.module.css';
import { useKeptRuns } from './useKeptRuns';

const NONE = 'none';
const OLDER = 'older';

function optionOf(run: Run, t: Translate): { id: string; label: string } {
  const time = new Date(run.finishedAt ?? run.queuedAt).toLocaleString(
    undefined,
    {
      month: 'short',
      day: 'numeric',
      hour: 'numeric',
      minute: '2-digit',
    },
  );
  return {
    id: run.id,
    label: t('viewer.option', { number: String(run.number), time }),
  };
}

/** Chooses the snapshot, and the run to compare it with. */
export function RunPickers(props: {
  dashboard: Dashboard;
  run: Run;
  against?: Run;
}): JSX.Element {
  const { dashboard, run, against } = props;
  const t = useTranslate();
  const { setView } = useView();
  const { runs, failed, lookFurther } = useKeptRuns(dashboard);
  // A run from the URL is on offer even if the list has not reached it.
  const known = [run, ...(against ? [against] : []), ...runs];
  const options = [...new Map(known.map(one => [one.id, one])).values()]
    .sort((a, b) => b.number - a.number)
    .map(one => optionOf(one, t))
    .concat(lookFurther ? { id: OLDER, label: t('viewer.older') } : []);
  const others = options.filter(({ id }) => id !== run.id);

  const choose = (id: unknown, change: Partial<View>): void =>
    id === OLDER
      ? lookFurther?.()
      : setView({ run: run.id, page: 1, ...change });

  return (
    <>
      <Select
        className={styles.picker}
        label={t('viewer.snapshot')}
        options={options}
        value={run.id}
        onChange={id =>
          choose(id, {
            run: String(id),
            ...(id === against?.id && { against: '' }),
          })
        }
      />
      <Select
        className={styles.picker}
        label={t('compare.with')}
        options={[{ id: NONE, label: t('compare.none') }, ...others]}
        isDisabled={others.length === 0}
        value={against?.id ?? NONE}
        onChange={id =>
          choose(
            id,
            id === NONE
              ? { against: '' }
              : // With no dataset chosen, the comparison opens on one that differs.
                { ...ALL_ROWS, against: String(id), dataset: '' },
          )
        }
      />
      {failed && <Note>{t('viewer.listFailed')}</Note>}
    </>
  );
}

/** Chooses a dataset, if there are several. In a comparison, it says what became of each. */
export function DatasetPicker(props: {
  datasets: { name: string; change?: DatasetChange }[];
  chosen: string;
}): JSX.Element | null {
  const t = useTranslate();
  const { setView } = useView();
  return props.datasets.length > 1 ? (
    <Select
      className={styles.picker}
      label={t('snapshot.dataset')}
      options={props.datasets.map(({ name, change }) => ({
        id: name,
        label: change ? t(`compare.dataset.${change}`, { name }) : name,
      }))}
      value={props.chosen}
      onChange={id => setView({ ...ALL_ROWS, dataset: String(id) })}
    />
  ) : null;
}
