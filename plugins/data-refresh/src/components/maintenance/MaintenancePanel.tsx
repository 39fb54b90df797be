import { Button, Flex, Text } from '@backstage/ui';
import type { MaintenanceWindow } from 'backstage-plugin-data-refresh-common/internal';
import { useState } from 'react';
import { describeSchedule } from '../../format/schedule';
import { formatToMinute } from '../../format/time';
import { useScopeNoun } from '../../live/scopeNoun';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { ConfirmDialog } from '../actions/ConfirmDialog';
import { Note } from '../common/layout/Note';
import { Panel } from '../common/layout/Panel';
import { DividedList } from '../common/lists/DividedList';
import { Await } from '../common/loading/Await';
import { EntityName } from '../common/values/EntityName';
import { PlanMaintenance } from './PlanMaintenance';

const NAMED = 5;

interface Props {
  planned: MaintenanceWindow;
}

function EndButton({ planned }: Props): JSX.Element {
  const { id, active, reason, schedule } = planned;
  const t = useTranslate();
  const [isAsking, setAsking] = useState(false);
  const action = active ? 'end' : 'callOff';
  const label = t(`maintenance.${action}`);
  return (
    <>
      <Button
        variant="secondary"
        aria-label={`${label}: ${reason}`}
        onPress={() => setAsking(true)}
      >
        {label}
      </Button>
      {isAsking && (
        <ConfirmDialog
          question={t(`maintenance.${action}Question`)}
          confirmLabel={label}
          failureTitle={t('maintenance.endFailed')}
          onConfirm={api => api.endMaintenance(id)}
          onClose={() => setAsking(false)}
        >
          <Text as="p" weight="bold">
            {reason}
          </Text>
          {active && <Text as="p">{t('maintenance.endExplanation')}</Text>}
          {schedule && <Text as="p">{t('maintenance.onlyThisTurn')}</Text>}
        </ConfirmDialog>
      )}
    </>
  );
}

function Row({ planned }: Props): JSX.Element {
  const { entities, sources, owners, dashboards, by, schedule } = planned;
  const t = useTranslate();
  const noun = useScopeNoun();
  const names = [...sources, ...owners, ...entities];
  return (
    <li>
      <Flex align="center" justify="between" gap="3">
        <div style={{ minWidth: 0, overflowWrap: 'anywhere' }}>
          <Text as="p" weight="bold">
            {planned.reason}
          </Text>
          <Note>
            {t(planned.active ? 'maintenance.active' : 'maintenance.planned')}
            {t('maintenance.span', {
              from: formatToMinute(planned.from),
              until: formatToMinute(planned.until),
            })}
          </Note>
          <Note>
            {t(`counted.${noun}`, { count: dashboards })}
            {names.slice(0, NAMED).map(name => (
              <EntityName key={name} entityRef={name} />
            ))}
            {names.length > NAMED &&
              t('maintenance.others', { count: names.length - NAMED })}
            {by && t('maintenance.by', { user: <EntityName entityRef={by} /> })}
            {schedule &&
              t('maintenance.recurs', {
                schedule: describeSchedule(schedule, t).words,
              })}
          </Note>
        </div>
        {planned.canEnd && <EndButton planned={planned} />}
      </Flex>
    </li>
  );
}

/** The windows that are in force or still to come, and the way to plan one. */
export function MaintenancePanel(props: { entity?: string }): JSX.Element {
  const { entity } = props;
  const t = useTranslate();
  const loaded = usePolled(['maintenance', entity], api =>
    api.listMaintenance({ entity }),
  );
  return (
    <Panel
      title={t('maintenance.title')}
      note={t('maintenance.note')}
      action={<PlanMaintenance />}
    >
      <Await loaded={loaded}>
        {({ items }) =>
          items.length > 0 ? (
            <DividedList label={t('maintenance.title')}>
              {items.map(each => (
                <Row key={each.id} planned={each} />
              ))}
            </DividedList>
          ) : (
            <Text as="p" color="secondary">
              {t('maintenance.none')}
            </Text>
          )
        }
      </Await>
    </Panel>
  );
}
