import { Alert, Link } from '@backstage/ui';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { pageOf } from '../../view/view';

/** Leads from a pushed dashboard that has heard nothing to the key that its job needs. */
export function FirstReportNotice({
  dashboard,
}: {
  dashboard: Dashboard;
}): JSX.Element | null {
  const { kind, verdict, lastRun, activeRun, can, project } = dashboard;
  const t = useTranslate();
  const { view, linkTo } = useView();
  if (
    kind !== 'pushed' ||
    dashboard.deadline !== 'schedule' ||
    verdict === 'invalid' ||
    lastRun ||
    activeRun
  ) {
    return null;
  }
  if (project) {
    return (
      <Alert
        status="info"
        icon
        title={t('page.firstReport.title')}
        description={t('page.firstReport.ofProject', { project })}
      />
    );
  }
  return (
    <Alert
      status="info"
      icon
      title={t('page.firstReport.title')}
      description={
        can.manage ? (
          <>
            {t('page.firstReport.description')}{' '}
            <Link href={linkTo(pageOf(view.dashboard, 'settings'))}>
              {t('page.firstReport.makeKey')}
            </Link>
          </>
        ) : (
          t('page.firstReport.askOwner')
        )
      }
    />
  );
}
