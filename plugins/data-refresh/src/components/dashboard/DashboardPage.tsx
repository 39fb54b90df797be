import { Link } from '@backstage/ui';
import { RiArrowLeftLine } from '@remixicon/react';
import { useDashboard } from '../../live/useDashboard';
import { Await } from '../common/Await';
import styles from './DashboardPage.module.css';
import { Headline } from './Headline';
import { Sections } from './Sections';

/** One dashboard: what every visitor must see, and under it the sections. */
export function DashboardPage(props: {
  entityRef: string;
  back?: { label: string; href: string };
}): JSX.Element {
  const { entityRef, back } = props;
  return (
    <>
      {back && (
        <Link
          className={styles.back}
          href={back.href}
          color="secondary"
          standalone
        >
          <RiArrowLeftLine size={16} aria-hidden />
          {back.label}
        </Link>
      )}
      <Await loaded={useDashboard(entityRef)}>
        {dashboard => (
          <>
            <Headline dashboard={dashboard} />
            <Sections dashboard={dashboard} />
          </>
        )}
      </Await>
    </>
  );
}
