import {
  ButtonIcon,
  Flex,
  Menu,
  MenuItem,
  MenuSeparator,
  MenuTrigger,
} from '@backstage/ui';
import { RiMore2Fill } from '@remixicon/react';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { knownScheduleOf } from '../../format/dashboards';
import { nameIfAmbiguous } from '../../format/titles';
import { useScopeNoun } from '../../live/scopeNoun';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { RunButton } from '../actions/RunNow';
import { useStateActions } from '../actions/useStateActions';
import { viewsOf } from '../actions/viewsOf';
import { DashboardTitle } from '../common/values/DashboardTitle';
import { EntityName } from '../common/values/EntityName';
import { ListTable, type ListColumn } from '../common/lists/ListTable';
import { markersOf } from '../common/status/markers';
import { NextRun } from '../common/values/NextRun';
import { Note } from '../common/layout/Note';
import { ScheduleText } from '../common/values/ScheduleText';
import { VerdictSummary } from '../common/status/VerdictSummary';
import { ChecksCell } from './ChecksCell';
import { RowsCell } from './RowsCell';

function Actions({ dashboard }: { dashboard: Dashboard }): JSX.Element {
  const t = useTranslate();
  const { setView } = useView();
  const { actions, dialog } = useStateActions(dashboard);
  return (
    <Flex justify="end" gap="1">
      <RunButton dashboard={dashboard} variant="tertiary" />
      <MenuTrigger>
        <ButtonIcon
          variant="tertiary"
          icon={<RiMore2Fill />}
          aria-label={t('actions.more', { title: dashboard.title })}
        />
        <Menu placement="bottom end">
          {viewsOf(dashboard, t).map(({ label, change }) => (
            <MenuItem key={label} onAction={() => setView(change)}>
              {label}
            </MenuItem>
          ))}
          {actions.length > 0 && <MenuSeparator />}
          {actions.map(({ id, label, onAction }) => (
            <MenuItem key={id} onAction={onAction}>
              {label}
            </MenuItem>
          ))}
        </Menu>
      </MenuTrigger>
      {dialog}
    </Flex>
  );
}

export function DashboardsTable(props: {
  dashboards: Dashboard[];
  seenAt: number;
  stale: boolean;
}): JSX.Element {
  const t = useTranslate();
  const noun = useScopeNoun();
  const { linkTo } = useView();
  const columns: ListColumn<Dashboard>[] = [
    {
      label: t('dashboards.name'),
      width: '21%',
      wide: true,
      cell: dashboard => (
        <>
          <DashboardTitle dashboard={dashboard} linkTo={linkTo} />
          <Note>
            {noun === 'item' && t(`type.${dashboard.type}`)}
            {nameIfAmbiguous(dashboard, props.dashboards)}
            {dashboard.owner && <EntityName entityRef={dashboard.owner} />}
            {!dashboard.project && dashboard.source}
            {markersOf(dashboard, t)}
          </Note>
        </>
      ),
    },
    {
      label: t('dashboards.data'),
      width: '22%',
      wide: true,
      cell: item => <VerdictSummary dashboard={item} linkTo={linkTo} />,
    },
    {
      label: t('dashboards.schedule'),
      width: '15%',
      cell: item => <ScheduleText schedule={knownScheduleOf(item)} />,
    },
    {
      label: t('dashboards.nextRun'),
      width: '11%',
      cell: dashboard => <NextRun dashboard={dashboard} />,
    },
    {
      label: t('dashboards.rows'),
      width: '6%',
      align: 'end',
      cell: item => <RowsCell dashboard={item} seenAt={props.seenAt} />,
    },
    {
      label: t('dashboards.checks'),
      width: '11%',
      cell: item => <ChecksCell dashboard={item} linkTo={linkTo} />,
    },
    {
      label: t('dashboards.actions'),
      width: '10rem',
      align: 'end',
      wide: true,
      cell: dashboard => <Actions dashboard={dashboard} />,
    },
  ];
  return (
    <ListTable
      label={t(`scope.${noun}.name`)}
      columns={columns}
      items={props.dashboards}
      idOf={dashboard => dashboard.entityRef}
      stale={props.stale}
    />
  );
}
