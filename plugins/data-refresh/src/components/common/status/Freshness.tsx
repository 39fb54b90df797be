import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { describeActivity } from '../../../format/dashboards';
import { useTranslate } from '../../../translation';
import { Age } from '../values/Age';
import { Note } from '../layout/Note';

/** How old the served data is, without calling it an update. */
export function DataAge({
  dashboard,
}: {
  dashboard: Pick<Dashboard, 'lastSuccessAt'> &
    Partial<Pick<Dashboard, 'served'>>;
}): JSX.Element {
  const t = useTranslate();
  const at = dashboard.lastSuccessAt;
  // A dashboard that only checks has good runs, but no data.
  const wording = dashboard.served === null ? 'goodRun' : 'dataFrom';
  return at ? (
    t(`freshness.${wording}`, { age: <Age at={at} /> })
  ) : (
    <>{t('freshness.never')}</>
  );
}

/** The freshness line. A failed or running refresh never reads as an update. */
export function Freshness({
  dashboard,
}: {
  dashboard: Dashboard;
}): JSX.Element {
  const t = useTranslate();
  const activity = describeActivity(dashboard, t);
  const at = dashboard.lastSuccessAt;
  // It may have no runs at all, and is not the worse for that.
  if (dashboard.deadline !== 'schedule') {
    return (
      <Note>
        {activity ?? t(`deadline.${dashboard.deadline}`)}
        {at && <DataAge dashboard={{ lastSuccessAt: at }} />}
      </Note>
    );
  }
  return (
    <Note>
      {activity}
      {at && !activity && dashboard.served ? (
        t('freshness.updated', { age: <Age at={at} /> })
      ) : (
        <DataAge dashboard={dashboard} />
      )}
    </Note>
  );
}
