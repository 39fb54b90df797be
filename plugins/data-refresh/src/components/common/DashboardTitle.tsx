import { useEntityRefLink } from '@backstage/plugin-catalog-react';
import { Link } from '@backstage/ui';
import { RiExternalLinkLine } from '@remixicon/react';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { safeLinks } from '../../format/links';
import { useTranslate } from '../../translation';
import styles from './DashboardTitle.module.css';

/** The title, leading to the catalog, and an icon leading to the dashboard itself. */
export function DashboardTitle(props: { dashboard: Dashboard }): JSX.Element {
  const { entityRef, title, links } = props.dashboard;
  const t = useTranslate();
  const entityLink = useEntityRefLink();
  const [link] = safeLinks(links);
  const linkTitle = link?.title ?? t('dashboards.openLink');
  return (
    <span className={styles.title}>
      <Link href={entityLink(entityRef)} weight="bold" standalone>
        {title}
      </Link>
      {link && (
        <Link
          href={link.url}
          target="_blank"
          rel="noopener noreferrer"
          color="secondary"
          title={linkTitle}
          aria-label={linkTitle}
        >
          <RiExternalLinkLine size={14} aria-hidden />
        </Link>
      )}
    </span>
  );
}
