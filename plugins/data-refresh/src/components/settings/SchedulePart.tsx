import { Flex } from '@backstage/ui';
import {
  followsUpstream,
  type Dashboard,
  type DashboardSettings,
  type Schedule,
} from 'backstage-plugin-data-refresh-common/internal';
import { describeScheduleInline } from '../../format/schedule';
import { useTranslate } from '../../translation';
import { Override } from './Override';
import type { ScheduleDraft, ScheduleKind } from './scheduleDraft';
import { ScheduleFields } from './ScheduleFields';
import { SchedulePreview } from './SchedulePreview';
import styles from './Settings.module.css';
import type { Draft } from './useDraft';
import { wordingOf } from './wordingOf';

const KINDS: ScheduleKind[] = ['interval', 'daily', 'weekly', 'cron'];

/** The schedule's controls, beside the runs that they would lead to. */
export function SchedulePart(props: {
  dashboard: Dashboard;
  settings: DashboardSettings;
  schedule: Draft<ScheduleDraft, Schedule>;
}): JSX.Element {
  const { dashboard, schedule } = props;
  const { value, catalog, override } = props.settings.schedule;
  const t = useTranslate();
  return (
    <div className={styles.part}>
      <Flex direction="column" gap="4">
        <ScheduleFields
          switchLabel={t(`${wordingOf(dashboard)}.schedule.enabled`)}
          kinds={
            [value, catalog].some(followsUpstream)
              ? [...KINDS, 'upstream']
              : KINDS
          }
          draft={schedule.draft}
          problems={schedule.parsed.problems ?? []}
          isDisabled={!dashboard.can.manage}
          onChange={schedule.change}
        />
        <Override
          dashboard={dashboard}
          setting="schedule"
          label={t('settings.schedule.title')}
          override={override}
          catalog={describeScheduleInline(catalog, t)}
          onReverted={schedule.discard}
        />
      </Flex>
      <SchedulePreview schedule={schedule.parsed.value} dashboard={dashboard} />
    </div>
  );
}
