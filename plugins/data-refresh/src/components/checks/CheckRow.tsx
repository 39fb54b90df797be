import { ButtonIcon, Text } from '@backstage/ui';
import { RiArrowDownSLine, RiArrowUpSLine } from '@remixicon/react';
import type {
  CheckResult,
  Dashboard,
} from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { describeState, isBad } from '../../format/checks';
import { useTranslate } from '../../translation';
import { MarkNormalButton } from '../actions/MarkNormalButton';
import { Age } from '../common/values/Age';
import { lookOfCheck } from '../common/status/looks';
import { Note } from '../common/layout/Note';
import { StatusPill } from '../common/status/StatusPill';
import { CheckDetail } from './CheckDetail';
import styles from './CheckRow.module.css';

/** One check. Until the reader chooses, it is open while it does not hold. */
export function CheckRow(props: {
  dashboard: Dashboard;
  check: CheckResult;
}): JSX.Element {
  const { dashboard, check } = props;
  const { name, checkedAt, automatic } = check;
  const t = useTranslate();
  const [chosen, setChosen] = useState<boolean>();
  const isOpen = chosen ?? isBad(check);
  return (
    <li className={styles.row} aria-label={name}>
      <div>
        <StatusPill look={lookOfCheck(check)} label={describeState(check, t)} />
      </div>
      <div className={styles.summary}>
        <div className={styles.name}>
          <Text as="h4" weight="bold">
            {name}
          </Text>
          {automatic && (
            <span className={styles.tag}>{t('checks.automatic')}</span>
          )}
          {check.blocking && (
            <span className={styles.tag}>{t('checks.blocking')}</span>
          )}
          {check.severity === 'warn' && !automatic && (
            <span className={styles.tag}>{t('checks.warnOnly')}</span>
          )}
        </div>
        <Text as="p">{check.message}</Text>
        <Note>
          {t(`checks.kind.${check.kind}`)}
          {checkedAt && t('checks.checked', { age: <Age at={checkedAt} /> })}
          {check.unpublished && t('checks.unpublished')}
        </Note>
        <MarkNormalButton dashboard={dashboard} check={check} />
      </div>
      <ButtonIcon
        className={styles.toggle}
        variant="tertiary"
        icon={isOpen ? <RiArrowUpSLine /> : <RiArrowDownSLine />}
        aria-label={t('checks.details', { name })}
        aria-expanded={isOpen}
        onPress={() => setChosen(!isOpen)}
      />
      {isOpen && (
        <div className={styles.detail}>
          <CheckDetail entityRef={dashboard.entityRef} check={check} />
        </div>
      )}
    </li>
  );
}
