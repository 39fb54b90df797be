import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import type { Translate } from '../../translation';
import { sectionsOf } from '../../view/sections';
import { pageOf, type View } from '../../view/view';

/** The views of a dashboard that exist, and that the user may open. */
export function viewsOf(
  dashboard: Dashboard,
  t: Translate,
): { label: string; change: Partial<View> }[] {
  const { entityRef, kind, served, verdict, can } = dashboard;
  const snapshot = {
    label: t('actions.viewSnapshot'),
    change: pageOf(entityRef, 'data'),
  };
  const query = {
    label: t('actions.viewQuery'),
    change: pageOf(entityRef, 'query'),
  };
  const history = {
    label: t('actions.viewHistory'),
    change: pageOf(entityRef, 'history'),
  };
  return [
    ...(served && can.readData ? [snapshot] : []),
    ...(verdict === 'invalid' || kind !== 'queried' ? [] : [query]),
    { label: t('actions.viewLineage'), change: pageOf(entityRef, 'lineage') },
    ...(sectionsOf(dashboard).includes('history') ? [history] : []),
  ];
}
