import { Alert, Button, Flex, Text } from '@backstage/ui';
import { RiCloseLine } from '@remixicon/react';
import {
  isInFlight,
  type Dashboard,
  type Run,
} from 'backstage-plugin-data-refresh-common/internal';
import { describeProgress } from '../../format/progress';
import { HOUR } from '../../format/time';
import { useTranslate } from '../../translation';
import { CancelButton } from '../actions/CancelButton';
import { canCheckStatus } from '../actions/CheckStatusButton';
import { EntityName } from '../common/values/EntityName';
import { Note } from '../common/layout/Note';
import { Panel } from '../common/layout/Panel';
import { RUN_LOOKS } from '../common/status/looks';
import { RunRemarks } from '../common/status/RunRemarks';
import { StatusPill } from '../common/status/StatusPill';
import { Toolbar } from '../common/layout/Toolbar';
import { StageTrack } from './StageTrack';
import { Streams } from './Streams';
import { Throughput } from './Throughput';
import { useFollowedRun } from './useFollowedRun';

const LONG_OPEN = 12 * HOUR;

function RunHeading({ run }: { run: Run }): JSX.Element {
  const { title, status, startedBy, runner, attempt } = run;
  const t = useTranslate();
  return (
    <Flex direction="column" gap="1">
      <Toolbar>
        <Text as="h2" variant="body-large" weight="bold">
          {t('runPanel.title', { title, number: String(run.number) })}
        </Text>
        <StatusPill
          look={RUN_LOOKS[status]}
          label={t(`run.status.${status}`)}
        />
      </Toolbar>
      <Note>
        {startedBy
          ? t('runPanel.startedBy', {
              user: <EntityName entityRef={startedBy} />,
            })
          : t(`run.trigger.${run.trigger}`)}
        {runner && t('runPanel.runner', { runner })}
        {attempt > 1 && t('runPanel.attempt', { number: String(attempt) })}
        {run.waived && t('history.waived')}
        {run.noChange === true && t('history.noChange')}
      </Note>
    </Flex>
  );
}

/** The run in flight, whoever started it, and then its outcome until dismissed. */
export function RunPanel(props: {
  dashboard: Dashboard;
  seenAt: number;
}): JSX.Element | null {
  const t = useTranslate();
  const { run, dismiss } = useFollowedRun(props.dashboard);
  if (!run) {
    return null;
  }
  const isLongOpen =
    isInFlight(run) && props.seenAt - Date.parse(run.queuedAt) > LONG_OPEN;
  return (
    <section aria-label={t('runPanel.label')}>
      <Panel>
        <Flex align="start" justify="between" gap="3">
          <RunHeading run={run} />
          {isInFlight(run) ? (
            <CancelButton run={run} variant="secondary" />
          ) : (
            <Button
              variant="secondary"
              iconStart={<RiCloseLine />}
              onPress={dismiss}
            >
              {t('runPanel.dismiss')}
            </Button>
          )}
        </Flex>
        <StageTrack run={run} />
        <Text as="p" role="status">
          {describeProgress(run, t)}
        </Text>
        {isLongOpen && canCheckStatus(props.dashboard) && (
          <Alert
            status="warning"
            icon
            title={t('checkStatus.longOpen')}
            description={t('checkStatus.longOpenHint', { source: run.source })}
          />
        )}
        <RunRemarks run={run} />
        {run.status === 'running' && (
          <Throughput run={run} seenAt={props.seenAt} />
        )}
        {run.streams.length > 0 && <Streams run={run} />}
      </Panel>
    </section>
  );
}
