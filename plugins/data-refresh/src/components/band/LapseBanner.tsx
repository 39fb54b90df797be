import { Box, ButtonLink, Link } from '@backstage/ui';
import { RiExternalLinkLine } from '@remixicon/react';
import type { Summary } from 'backstage-plugin-data-refresh-common';
import { isSafeUrl } from '../../format/links';
import { useScopeNoun } from '../../live/scopeNoun';
import { useTranslate } from '../../translation';
import type { LinkTo } from '../../view/useView';
import { tableOf } from '../../view/view';
import { Note } from '../common/layout/Note';
import { StatusPill } from '../common/status/StatusPill';
import { lookOfVerdict } from '../common/status/looks';
import styles from './LapseBanner.module.css';

/** How many dashboards a plan has stopped, why, and where to renew it. */
export function LapseBanner(props: {
  lapse: Summary['lapses'][number];
  linkTo: LinkTo;
}): JSX.Element {
  const { plan, reason, renewUrl, dashboards: count } = props.lapse;
  const t = useTranslate();
  const noun = useScopeNoun();
  const heading = t('lapse.heading', {
    plan,
    count,
    things: t(`counted.${noun}`, { count }),
  });
  return (
    <Box
      as="section"
      bg="neutral"
      className={styles.banner}
      aria-label={heading}
    >
      <StatusPill
        look={lookOfVerdict('plan_lapsed')}
        label={t('verdict.plan_lapsed')}
        iconOnly
      />
      <div className={styles.words}>
        <Link
          href={props.linkTo(tableOf({ stoppedBy: plan }))}
          weight="bold"
          standalone
        >
          {heading}
        </Link>
        <Note>{reason}</Note>
      </div>
      {isSafeUrl(renewUrl) && (
        <ButtonLink
          className={styles.renew}
          variant="secondary"
          href={renewUrl}
          target="_blank"
          rel="noopener noreferrer"
          iconEnd={<RiExternalLinkLine />}
          aria-label={t('lapse.renewLabel', { plan })}
        >
          {t('lapse.renew')}
        </ButtonLink>
      )}
    </Box>
  );
}
