import { Text } from '@backstage/ui';
import {
  followsUpstream,
  type Dashboard,
  type Schedule,
} from 'backstage-plugin-data-refresh-common';
import { useNow } from '../../live/clock';
import { useTranslate } from '../../translation';
import { Age } from '../common/values/Age';
import { Note } from '../common/layout/Note';
import { ScheduleText } from '../common/values/ScheduleText';
import { previewSlots } from './previewSlots';
import styles from './Settings.module.css';
import { wordingOf } from './wordingOf';

interface Props {
  /** Absent while the draft is not a schedule. */
  schedule?: Schedule;
  dashboard: Dashboard;
}

function Slots({ schedule, dashboard }: Props): JSX.Element {
  const t = useTranslate();
  const now = useNow();
  const wording = wordingOf(dashboard);
  if (!schedule) {
    return <Note>{t('settings.preview.incomplete')}</Note>;
  }
  if (schedule === 'manual') {
    return <Note>{t(`${wording}.preview.manual`)}</Note>;
  }
  if (followsUpstream(schedule)) {
    return <Note>{t(`${wording}.preview.upstream`)}</Note>;
  }

  const slots = previewSlots(schedule, dashboard, now);
  const isStopped = dashboard.state !== 'active' || dashboard.lapse;
  const { format } = new Intl.DateTimeFormat(t('locale'), {
    weekday: 'short',
    day: 'numeric',
    month: 'short',
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
    timeZone: schedule.timezone,
    timeZoneName: 'short',
  });
  return (
    <>
      <Text as="div">
        <ScheduleText schedule={schedule} />
      </Text>
      <ol aria-label={t(`${wording}.preview.title`)}>
        {slots.map((at, index) => (
          <li key={index}>
            <Text>{format(at)}</Text>
            <Note>
              <Age at={new Date(at).toISOString()} upcoming />
            </Note>
          </li>
        ))}
      </ol>
      {isStopped && <Note>{t(`${wording}.preview.stopped`)}</Note>}
    </>
  );
}

/** When a schedule would next run. */
export function SchedulePreview(props: Props): JSX.Element {
  const t = useTranslate();
  return (
    <div className={styles.preview}>
      <Text as="h4" weight="bold">
        {t(`${wordingOf(props.dashboard)}.preview.title`)}
      </Text>
      <Slots {...props} />
    </div>
  );
}
