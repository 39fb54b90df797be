import type { Verdict } from 'backstage-plugin-data-refresh-common';
import { useConnection } from '../../../live/useConnection';
import { useTranslate } from '../../../translation';
import { Status } from './Status';
import { UNCERTAIN, VERDICT_LOOKS, lookOfVerdict } from './verdictLooks';

export function VerdictPill(props: {
  verdict: Verdict;
  iconOnly?: boolean;
}): JSX.Element {
  const { verdict, iconOnly } = props;
  const t = useTranslate();
  const { confirmed } = useConnection();
  const label = verdict in VERDICT_LOOKS ? t(`verdict.${verdict}`) : verdict;
  return verdict === 'up_to_date' && !confirmed ? (
    <Status
      look={UNCERTAIN}
      label={t('connection.lastSeen', { verdict: label })}
      iconOnly={iconOnly}
    />
  ) : (
    <Status look={lookOfVerdict(verdict)} label={label} iconOnly={iconOnly} />
  );
}
