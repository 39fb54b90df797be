import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import type { Translate } from '../../translation';
import { historyOf, type View } from '../../view/view';

/** The views of a dashboard that exist, and that the user may open. */
export function viewsOf(
  dashboard: Dashboard,
  t: Translate,
): { label: string; change: Partial<View> }[] {
  const { entityRef: of, served, verdict, can } = dashboard;
  const snapshot = {
    label: t('actions.viewSnapshot'),
    change: { open: 'snapshot', of, run: served?.runId } as const,
  };
  const query = {
    label: t('actions.viewQuery'),
    change: { open: 'query', of } as const,
  };
  return [
    ...(served && can.readData ? [snapshot] : []),
    ...(verdict === 'invalid' ? [] : [query]),
    { label: t('actions.viewHistory'), change: historyOf(of) },
  ];
}
