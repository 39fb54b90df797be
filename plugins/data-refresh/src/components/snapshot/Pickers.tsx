import { Select } from '@backstage/ui';
import type { Dashboard, Run } from 'backstage-plugin-data-refresh-common';
import { useTranslate, type Translate } from '../../translation';
import { useView } from '../../view/useView';
import type { View } from '../../view/view';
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

/** Chooses the snapshot, its dataset, and the run to compare it with. */
export function Pickers(props: {
  dashboard: Dashboard;
  run: Run;
  against?: Run;
  dataset: string;
}): JSX.Element {
  const { dashboard, run, against, dataset } = props;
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
        onChange={id => choose(id, { against: id === NONE ? '' : String(id) })}
      />
      {run.streams.length > 1 && (
        <Select
          className={styles.picker}
          label={t('snapshot.dataset')}
          options={run.streams.map(({ name }) => ({ id: name, label: name }))}
          value={dataset}
          onChange={id => setView({ dataset: String(id), page: 1 })}
        />
      )}
      {failed && <Note>{t('viewer.listFailed')}</Note>}
    </>
  );
}
