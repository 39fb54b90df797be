import { Link } from '@backstage/ui';
import { RiExternalLinkLine } from '@remixicon/react';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { safeLinks } from '../../../format/links';
import { titleOf } from '../../../format/titles';
import { useTranslate } from '../../../translation';
import type { LinkTo } from '../../../view/useView';
import { pageOf } from '../../../view/view';
import styles from './DashboardTitle.module.css';

/** A link to the dashboard's page in this plugin, and an icon that opens the dashboard itself. */
export function DashboardTitle(props: {
  dashboard: Dashboard;
  linkTo: LinkTo;
}): JSX.Element {
  const { entityRef, links } = props.dashboard;
  const t = useTranslate();
  const [link] = safeLinks(links);
  const linkTitle = link?.title ?? t('dashboards.openLink');
  return (
    <span className={styles.title}>
      <Link href={props.linkTo(pageOf(entityRef))} weight="bold" standalone>
        {titleOf(props.dashboard)}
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
