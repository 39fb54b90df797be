import { Button, Flex } from '@backstage/ui';
import {
  RiAlertLine,
  RiArrowDownSLine,
  RiArrowUpSLine,
} from '@remixicon/react';
import type { Run } from 'backstage-plugin-data-refresh-common';
import { describeCost } from '../../format/cost';
import { describeStatus, describeWait } from '../../format/runs';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { EntityName } from '../common/values/EntityName';
import { Note } from '../common/layout/Note';
import { lookOfRun } from '../common/status/looks';
import { StatusPill } from '../common/status/StatusPill';
import styles from './RunStatusCell.module.css';

/** A run's status and markers, and the switch that opens its reason, warnings or cost. */
export function RunStatusCell({ run }: { run: Run }): JSX.Element {
  const t = useTranslate();
  const { view, setView } = useView();
  const isOpen = view.expanded === run.id;
  const count = run.warnings.length;
  const remarks =
    count > 0 ? t('history.warnings', { count }) : t('run.cost.label');
  return (
    <div className={styles.cell}>
      <Flex align="center" gap="1">
        <StatusPill look={lookOfRun(run)} label={describeStatus(run, t)} />
        {(run.failure || count > 0 || describeCost(run, t)) && (
          <Button
            className={styles.toggle}
            variant="tertiary"
            iconStart={count > 0 ? <RiAlertLine /> : undefined}
            iconEnd={isOpen ? <RiArrowUpSLine /> : <RiArrowDownSLine />}
            aria-expanded={isOpen}
            onPress={() =>
              setView({ expanded: isOpen ? '' : run.id }, { replace: true })
            }
          >
            {run.failure ? t('actions.why') : remarks}
          </Button>
        )}
      </Flex>
      <Note>
        {describeWait(run, t)}
        {run.waived &&
          (run.startedBy
            ? t('history.waivedBy', {
                user: <EntityName entityRef={run.startedBy} />,
              })
            : t('history.waived'))}
        {run.noChange === true && t('history.noChange')}
        {run.attempt > 1 && t('history.attempts', { count: run.attempt })}
      </Note>
    </div>
  );
}
