import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { describeActivity } from '../../format/dashboards';
import { useTranslate } from '../../translation';
import { Age } from './Age';
import { Note } from './Note';

/** How old the served data is, without calling it an update. */
export function DataAge({
  dashboard,
}: {
  dashboard: Pick<Dashboard, 'lastSuccessAt'>;
}): JSX.Element {
  const t = useTranslate();
  const at = dashboard.lastSuccessAt;
  return at ? (
    t('freshness.dataFrom', { age: <Age at={at} /> })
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
  return (
    <Note>
      {activity}
      {at && !activity ? (
        t('freshness.updated', { age: <Age at={at} /> })
      ) : (
        <DataAge dashboard={dashboard} />
      )}
    </Note>
  );
}
