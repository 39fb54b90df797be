import { Box, ButtonIcon, Link } from '@backstage/ui';
import { RiCloseLine } from '@remixicon/react';
import type { Summary } from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { formatCount } from '../../format/numbers';
import { useConnection } from '../../live/useConnection';
import { useTranslate } from '../../translation';
import { usePageLink } from '../../view/useView';
import { tableOf } from '../../view/view';
import { countersOf } from '../band/countersOf';
import { Note } from '../common/layout/Note';
import { StatusPill } from '../common/status/StatusPill';
import { Toolbar } from '../common/layout/Toolbar';
import { LiveSummary } from '../LiveSummary';
import styles from './Banner.module.css';

function Strip({ summary }: { summary: Summary }): JSX.Element | null {
  const t = useTranslate();
  const linkTo = usePageLink();
  const { lost } = useConnection();
  const [dismissed, setDismissed] = useState('');
  const counters = countersOf(summary, t).filter(({ count }) => count > 0);
  const trouble = counters
    .filter(({ look }) => look.tone !== 'neutral')
    .map(({ label, count }) => `${count} ${label}`)
    .join();
  if (dismissed && dismissed !== trouble) {
    setDismissed('');
  }
  if (!trouble || trouble === dismissed) {
    return null;
  }
  return (
    <Box as="aside" className={styles.banner} aria-label={t('title')}>
      <Toolbar>
        <Link href={linkTo({})} variant="body-small" weight="bold" standalone>
          {t('title')}
        </Link>
        {counters.map(({ label, count, look, filters }) => (
          <Link
            key={label}
            className={styles.counter}
            href={linkTo(tableOf(filters))}
          >
            <StatusPill
              look={look}
              label={`${formatCount(count, t)} ${label}`}
            />
          </Link>
        ))}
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
