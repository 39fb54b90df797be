import { Text } from '@backstage/ui';
import {
  followsUpstream,
  type Dashboard,
  type Schedule,
} from 'backstage-plugin-data-refresh-common/internal';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { Age } from '../common/values/Age';
import { Note } from '../common/layout/Note';
import { Await } from '../common/loading/Await';
import { ScheduleText } from '../common/values/ScheduleText';
import styles from './Settings.module.css';
import { wordingOf } from './wordingOf';

interface Props {
  schedule: Schedule;
  dashboard: Dashboard;
}

function Heading({ schedule, dashboard }: Props): JSX.Element {
  const t = useTranslate();
  const wording = wordingOf(dashboard);
  if (schedule === 'manual') {
    return <Note>{t(`${wording}.preview.manual`)}</Note>;
  }
  if (followsUpstream(schedule)) {
    return <Note>{t(`${wording}.preview.upstream`)}</Note>;
  }
  return (
    <Text as="div">
      <ScheduleText schedule={schedule} />
    </Text>
  );
}

function Runs({ schedule, dashboard }: Props): JSX.Element {
  const { entityRef, state, lapse, nextRunAt } = dashboard;
  const t = useTranslate();
  const wording = wordingOf(dashboard);
  const loaded = usePolled(
    ['schedulePreview', entityRef, schedule, nextRunAt],
    api => api.previewSchedule(entityRef, { schedule }),
  );
  const { format } = new Intl.DateTimeFormat(t('locale'), {
    weekday: 'short',
    day: 'numeric',
    month: 'short',
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
    timeZone:
      schedule === 'manual' || followsUpstream(schedule)
        ? undefined
        : schedule.timezone,
    timeZoneName: 'short',
  });
  return (
    <Await loaded={loaded}>
      {({ runs }) =>
        runs.length > 0 && (
          <>
            <ol
              aria-label={t(`${wording}.preview.title`)}
              aria-busy={loaded.isPrevious}
            >
              {runs.map(({ at, isRetry }, index) => (
                <li key={index}>
                  <Text>{format(Date.parse(at))}</Text>
                  <Note>
                    {isRetry && t('settings.preview.retry')}
                    <Age at={at} upcoming />
                  </Note>
                </li>
              ))}
            </ol>
            {runs[0].isRetry && runs.length > 1 && (
              <Note>{t('settings.preview.afterRetry')}</Note>
            )}
            {(state !== 'active' || lapse) && (
              <Note>{t(`${wording}.preview.stopped`)}</Note>
            )}
          </>
        )
      }
    </Await>
  );
}

/** When a schedule would next run, as the backend works it out. `schedule` is absent while the draft is not one. */
export function SchedulePreview(props: {
  schedule?: Schedule;
  dashboard: Dashboard;
}): JSX.Element {
  const { schedule, dashboard } = props;
  const t = useTranslate();
  return (
    <div className={styles.preview}>
      <Text as="h4" weight="bold">
        {t(`${wordingOf(dashboard)}.preview.title`)}
      </Text>
      {schedule ? (
        <>
          <Heading schedule={schedule} dashboard={dashboard} />
          <Runs schedule={schedule} dashboard={dashboard} />
        </>
      ) : (
        <Note>{t('settings.preview.incomplete')}</Note>
      )}
    </div>
  );
}
