import { Flex } from '@backstage/ui';
import {
  runsOnRequest,
  type CheckList,
  type Dashboard,
} from 'backstage-plugin-data-refresh-common/internal';
import { isQuietMonitor, problemsFirst } from '../../format/checks';
import { paceOfChecks } from '../../live/pace';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { RunChecksButton } from '../actions/RunChecksButton';
import { Await } from '../common/loading/Await';
import { EmptyState } from '../common/layout/EmptyState';
import { Panel } from '../common/layout/Panel';
import { DividedList } from '../common/lists/DividedList';
import { CheckRow } from './CheckRow';
import { Coverage } from './Coverage';
import { Proposals } from './Proposals';
import { QuietMonitors } from './QuietMonitors';

interface Props {
  dashboard: Dashboard;
}

function Results({
  dashboard,
  list,
}: Props & { list: CheckList }): JSX.Element {
  const { items, inProgress } = list;
  const t = useTranslate();
  const quiet = items.filter(isQuietMonitor);
  const shown = items.filter(check => !isQuietMonitor(check));
  const passed = shown.filter(({ state }) => state === 'passed').length;
  return (
    <Panel
      title={
        shown.length > 0
          ? t('checks.tally.passing', { passed, total: shown.length })
          : t('checks.monitors.title')
      }
      note={<span role="status">{inProgress && t('checks.running')}</span>}
      action={
        items.some(({ kind }) => runsOnRequest(kind)) && (
          <RunChecksButton dashboard={dashboard} inProgress={inProgress} />
        )
      }
    >
      {shown.length > 0 && (
        <DividedList label={t('page.section.checks')}>
          {problemsFirst(shown).map(check => (
            <CheckRow key={check.name} dashboard={dashboard} check={check} />
          ))}
        </DividedList>
      )}
      {quiet.length > 0 && (
        <QuietMonitors dashboard={dashboard} monitors={quiet} />
      )}
    </Panel>
  );
}

function NoChecks(props: Props & { isMonitored: boolean }): JSX.Element | null {
  const { served, can, entityRef } = props.dashboard;
  const t = useTranslate();
  if (served && can.readData) {
    return <Proposals entityRef={entityRef} />;
  }
  return props.isMonitored ? null : (
    <Panel>
      <EmptyState
        title={t('checks.none')}
        description={t('checks.noneDescription')}
      />
    </Panel>
  );
}

function DeclaredChecks({ dashboard }: Props): JSX.Element {
  const { entityRef } = dashboard;
  const loaded = usePolled(
    ['checks', entityRef],
    api => api.listChecks(entityRef),
    paceOfChecks,
  );
  return (
    <Await loaded={loaded}>
      {list => (
        <Flex direction="column" gap="3">
          {list.items.length > 0 && (
            <Results dashboard={dashboard} list={list} />
          )}
          {list.items.every(({ automatic }) => automatic) && (
            <NoChecks
              dashboard={dashboard}
              isMonitored={list.items.length > 0}
            />
          )}
          {list.coverage.length > 0 && <Coverage list={list} />}
        </Flex>
      )}
    </Await>
  );
}

/** A dashboard's checks with their evidence, and the columns that they leave unchecked. */
export function Checks({ dashboard }: Props): JSX.Element {
  const t = useTranslate();
  return dashboard.verdict === 'invalid' ? (
    <Panel>
      <EmptyState description={t('checks.invalid')} />
    </Panel>
  ) : (
    <DeclaredChecks dashboard={dashboard} />
  );
}
