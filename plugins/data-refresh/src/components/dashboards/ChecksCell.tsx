import { Link } from '@backstage/ui';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { describeShortfall } from '../../format/checks';
import { useTranslate } from '../../translation';
import type { LinkTo } from '../../view/useView';
import { pageOf } from '../../view/view';
import { NoValue } from '../common/layout/NoValue';
import { lookOfTally } from '../common/status/looks';
import { Note } from '../common/layout/Note';
import { StatusPill } from '../common/status/StatusPill';

/** How many checks pass, or that there are none. */
export function ChecksCell(props: {
  dashboard: Dashboard;
  linkTo: LinkTo;
}): JSX.Element {
  const { checks, entityRef, title, verdict } = props.dashboard;
  const t = useTranslate();
  if (verdict === 'invalid') {
    return <NoValue />;
  }
  if (checks.total === 0) {
    return <Note>{t('checks.tally.none')}</Note>;
  }
  const tally = t('checks.tally.passing', {
    passed: checks.passed,
    total: checks.total,
  });
  return (
    <Link
      href={props.linkTo(pageOf(entityRef, 'checks'))}
      aria-label={t('checks.tally.label', { tally, title })}
      title={describeShortfall(checks, t).join(', ')}
      standalone
    >
      <StatusPill look={lookOfTally(checks)} label={tally} />
    </Link>
  );
}
