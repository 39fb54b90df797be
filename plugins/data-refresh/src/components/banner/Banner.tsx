import { Box, ButtonIcon, Link } from '@backstage/ui';
import { RiCloseLine } from '@remixicon/react';
import type { Summary } from 'backstage-plugin-data-refresh-common';
import { useEffect } from 'react';
import useLocalStorage from 'react-use/esm/useLocalStorage';
import { useConnection } from '../../live/useConnection';
import { useTranslate } from '../../translation';
import { usePageLink } from '../../view/useView';
import { CounterPills } from '../band/CounterPills';
import { attentionCountersOf, otherCountersOf } from '../band/countersOf';
import { Note } from '../common/layout/Note';
import { Toolbar } from '../common/layout/Toolbar';
import { LiveSummary } from '../LiveSummary';
import styles from './Banner.module.css';

const DISMISSED = 'data-refresh/banner-dismissed';

function Strip({ summary }: { summary: Summary }): JSX.Element | null {
  const t = useTranslate();
  const linkTo = usePageLink();
  const { lost } = useConnection();
  const [dismissed, setDismissed] = useLocalStorage(DISMISSED, '');
  const counters = attentionCountersOf(summary, t);
  const trouble = counters
    .filter(({ count }) => count > 0)
    .map(({ label, count }) => `${count} ${label}`)
    .join();
  useEffect(() => {
    if (dismissed && dismissed !== trouble) {
      setDismissed('');
    }
  }, [dismissed, setDismissed, trouble]);
  if (!trouble || trouble === dismissed) {
    return null;
  }
  return (
    <Box as="aside" className={styles.banner} aria-label={t('title')}>
      <Toolbar>
        <Link href={linkTo({})} variant="body-small" weight="bold" standalone>
          {t('title')}
        </Link>
        <CounterPills
          counters={[...counters, ...otherCountersOf(summary, t)]}
          linkTo={linkTo}
        />
        {lost && <Note>{t('connection.lost')}</Note>}
      </Toolbar>
      <ButtonIcon
        variant="tertiary"
        icon={<RiCloseLine />}
        aria-label={t('banner.dismiss')}
        onPress={() => setDismissed(trouble)}
      />
    </Box>
  );
}

/** The counters that are not zero, while one of them needs attention. */
export function Banner(): JSX.Element {
  return (
    <LiveSummary quiet>{summary => <Strip summary={summary} />}</LiveSummary>
  );
}
