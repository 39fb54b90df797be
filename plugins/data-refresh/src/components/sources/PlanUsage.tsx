import LinearProgress from '@material-ui/core/LinearProgress';
import type { Plan } from 'backstage-plugin-data-refresh-common';
import { useTranslate, type Translate } from '../../translation';

/** The share of a limit at which a plan's owners are warned. */
const HIGH = 0.8;

/** How much of one of a plan's limits is spent. The bar only repeats the words. */
export function PlanUsage(props: {
  usage: Plan['storage'];
  format: (amount: number, t: Translate) => string;
}): JSX.Element {
  const { usage, format } = props;
  const t = useTranslate();
  const used = format(usage.used, t);
  if (usage.limit === null) {
    return <>{t('plans.unlimited', { used })}</>;
  }
  const share = usage.used < usage.limit ? usage.used / usage.limit : 1;
  return (
    <>
      {t('plans.usage', { used, limit: format(usage.limit, t) })}
      <LinearProgress
        aria-hidden
        variant="determinate"
        value={share * 100}
        color={share >= HIGH ? 'secondary' : 'primary'}
        style={{ maxWidth: '10rem', marginTop: 4 }}
      />
    </>
  );
}
