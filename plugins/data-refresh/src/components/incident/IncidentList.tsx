import { Link } from '@backstage/ui';
import type { Incident } from 'backstage-plugin-data-refresh-common';
import { useTranslate } from '../../translation';
import { usePageLink } from '../../view/useView';
import { DividedList } from '../common/lists/DividedList';
import { Deliveries } from './Deliveries';
import styles from './Incident.module.css';
import { Story } from './Story';

/** For each incident: what went wrong, beside who was told. */
export function IncidentList(props: { incidents: Incident[] }): JSX.Element {
  const t = useTranslate();
  const linkTo = usePageLink();
  return (
    <DividedList label={t('incident.list')}>
      {props.incidents.map(incident => (
        <li key={incident.id} className={styles.incident}>
          <Story incident={incident}>
            <div>
              <Link href={linkTo({ tab: 'incidents', incident: incident.id })}>
                {t('incidents.details')}
              </Link>
            </div>
          </Story>
          <Deliveries deliveries={incident.deliveries} />
        </li>
      ))}
    </DividedList>
  );
}
