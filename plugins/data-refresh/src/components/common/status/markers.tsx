import {
  RiEqualizerLine,
  RiNotificationOffLine,
  RiToolsLine,
} from '@remixicon/react';
import {
  DEFAULT_TIER,
  type Dashboard,
} from 'backstage-plugin-data-refresh-common/internal';
import type { Translate } from '../../../translation';
import styles from './markers.module.css';

/** Labels for a `Note` that say a dashboard has another tier than most, is under maintenance or muted, or differs from its catalog file. */
export function markersOf(dashboard: Dashboard, t: Translate): JSX.Element[] {
  const markers = [
    { id: 'maintenance', on: dashboard.maintenance, Icon: RiToolsLine },
    { id: 'muted', on: dashboard.mute, Icon: RiNotificationOffLine },
    { id: 'overridden', on: dashboard.overridden, Icon: RiEqualizerLine },
  ] as const;
  const { tier } = dashboard;
  const labels = markers
    .filter(({ on }) => on)
    .map(({ id, Icon }) => (
      <span key={id} className={styles.marker}>
        <Icon size={12} aria-hidden /> {t(`marker.${id}`)}
      </span>
    ));
  return tier === DEFAULT_TIER
    ? labels
    : [
        <span key="tier">{t('marker.tier', { tier: String(tier) })}</span>,
        ...labels,
      ];
}
