import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { nextRunOf } from '../../../format/dashboards';
import { useNow } from '../../../live/clock';
import { useTranslate } from '../../../translation';
import { Age } from './Age';
import { NoValue } from '../layout/NoValue';

export function NextRun({ dashboard }: { dashboard: Dashboard }): JSX.Element {
  const t = useTranslate();
  const next = nextRunOf(dashboard, useNow());
  switch (next.kind) {
    case 'none':
      return <NoValue />;
    case 'slot':
      return <Age at={next.at} />;
    case 'expected':
    case 'retry':
    case 'overdue':
      return t(`nextRun.${next.kind}`, { age: <Age at={next.at} /> });
    default:
      return <>{t(`nextRun.${next.kind}`)}</>;
  }
}
