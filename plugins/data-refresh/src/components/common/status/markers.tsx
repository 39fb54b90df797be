import { RiEqualizerLine, RiNotificationOffLine } from '@remixicon/react';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import type { Translate } from '../../../translation';
import styles from './markers.module.css';

/** Labels for a `Note` that say a dashboard is muted, or differs from its catalog file. */
export function markersOf(dashboard: Dashboard, t: Translate): JSX.Element[] {
  const markers = [
    { id: 'muted', on: dashboard.mute, Icon: RiNotificationOffLine },
    { id: 'overridden', on: dashboard.overridden, Icon: RiEqualizerLine },
  ] as const;
  return markers
    .filter(({ on }) => on)
    .map(({ id, Icon }) => (
      <span key={id} className={styles.marker}>
        <Icon size={12} aria-hidden /> {t(`marker.${id}`)}
      </span>
    ));
}
