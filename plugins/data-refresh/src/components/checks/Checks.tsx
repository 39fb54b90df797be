import { Flex } from '@backstage/ui';
import {
  runsOnRequest,
  type CheckList,
  type Dashboard,
} from 'backstage-plugin-data-refresh-common';
import { problemsFirst } from '../../format/checks';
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

interface Props {
  dashboard: Dashboard;
}

function Results({
  dashboard,
  list,
}: Props & { list: CheckList }): JSX.Element {
  const { items, inProgress } = list;
  const t = useTranslate();
  const passed = items.filter(({ state }) => state === 'passed').length;
  return (
    <Panel
      title={t('checks.tally.passing', { passed, total: items.length })}
      note={<span role="status">{inProgress && t('checks.running')}</span>}
      action={
        items.some(({ kind }) => runsOnRequest(kind)) && (
          <RunChecksButton dashboard={dashboard} inProgress={inProgress} />
        )
      }
    >
      <DividedList label={t('page.section.checks')}>
        {problemsFirst(items).map(check => (
          <CheckRow key={check.name} check={check} />
        ))}
      </DividedList>
    </Panel>
  );
}

function NoChecks({ dashboard }: Props): JSX.Element {
  const { served, can, entityRef } = dashboard;
  const t = useTranslate();
  return served && can.readData ? (
    <Proposals entityRef={entityRef} />
  ) : (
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
          {list.items.length > 0 ? (
            <Results dashboard={dashboard} list={list} />
          ) : (
            <NoChecks dashboard={dashboard} />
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
