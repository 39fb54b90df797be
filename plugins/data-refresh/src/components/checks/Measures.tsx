import { Flex, Select } from '@backstage/ui';
import { useState } from 'react';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { SeriesChart } from '../charts/SeriesChart';
import { Await } from '../common/loading/Await';
import styles from './CheckDetail.module.css';

/** The chart of one of a check's measures: at first, the one in most trouble. */
export function Measures(props: {
  entityRef: string;
  check: string;
}): JSX.Element {
  const { entityRef, check } = props;
  const t = useTranslate();
  const [chosen, setChosen] = useState<string>();
  const loaded = usePolled(['series', entityRef, check], api =>
    api.getCheckSeries(entityRef, check),
  );
  return (
    <Await loaded={loaded}>
      {({ items }) => {
        const all = items.filter(({ points }) => points.length > 0);
        const shown = all.find(({ name }) => name === chosen) ?? all[0];
        return (
          shown && (
            <Flex direction="column" gap="2" className={styles.measures}>
              {all.length > 1 && (
                <Select
                  className={styles.picker}
                  label={t('series.measure')}
                  options={all.map(({ name }) => ({ id: name, label: name }))}
                  value={shown.name}
                  onChange={name => setChosen(String(name))}
                />
              )}
              <SeriesChart series={shown} />
            </Flex>
          )
        );
      }}
    </Await>
  );
}
