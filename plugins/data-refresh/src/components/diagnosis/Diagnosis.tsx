import { Text } from '@backstage/ui';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { Await } from '../common/loading/Await';
import { Panel } from '../common/layout/Panel';
import { DividedList } from '../common/lists/DividedList';
import { Cause } from './Cause';
import styles from './Diagnosis.module.css';
import { UpstreamLine } from './UpstreamLine';

/** Known trouble and the usual causes of a number that looks wrong, beside the chain of upstream verdicts. */
export function Diagnosis({
  dashboard,
}: {
  dashboard: Dashboard;
}): JSX.Element {
  const { entityRef } = dashboard;
  const t = useTranslate();
  const loaded = usePolled(['diagnosis', entityRef], api =>
    api.getDiagnosis(entityRef),
  );
  return (
    <Await loaded={loaded}>
      {({ trouble, causes, chain }) => (
        <div className={styles.diagnosis}>
          <Panel title={t('diagnosis.title')} note={t('diagnosis.intro')}>
            <DividedList label={t('diagnosis.title')}>
              {trouble.length > 0 && (
                <Cause
                  id="trouble"
                  suspect
                  findings={trouble}
                  dashboard={entityRef}
                  chain={chain}
                />
              )}
              {causes.map(cause => (
                <Cause
                  key={cause.id}
                  {...cause}
                  dashboard={entityRef}
                  chain={chain}
                />
              ))}
            </DividedList>
          </Panel>
          <Panel title={t('diagnosis.chain')}>
            {chain.length > 0 ? (
              <DividedList label={t('diagnosis.chain')}>
                {chain.map(({ depth: count, ...upstream }) => (
                  <li key={upstream.entityRef}>
                    <UpstreamLine
                      upstream={upstream}
                      note={
                        count > 1
                          ? t('diagnosis.depth', { count })
                          : t('diagnosis.direct')
                      }
                    />
                  </li>
                ))}
              </DividedList>
            ) : (
              <Text as="p" color="secondary">
                {t('diagnosis.noChain')}
              </Text>
            )}
          </Panel>
        </div>
      )}
    </Await>
  );
}
