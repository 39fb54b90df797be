import type { Verdict } from 'backstage-plugin-data-refresh-common';
import { useConnection } from '../../../live/useConnection';
import { useTranslate } from '../../../translation';
import { StatusPill } from './StatusPill';
import { UNCERTAIN, VERDICT_LOOKS, lookOfVerdict } from './looks';

export function VerdictPill(props: {
  verdict: Verdict;
  iconOnly?: boolean;
}): JSX.Element {
  const { verdict, iconOnly } = props;
  const t = useTranslate();
  const { confirmed } = useConnection();
  const label = verdict in VERDICT_LOOKS ? t(`verdict.${verdict}`) : verdict;
  return verdict === 'up_to_date' && !confirmed ? (
    <StatusPill
      look={UNCERTAIN}
      label={t('connection.lastSeen', { verdict: label })}
      iconOnly={iconOnly}
    />
  ) : (
    <StatusPill
      look={lookOfVerdict(verdict)}
      label={label}
      iconOnly={iconOnly}
    />
  );
}
