import type {
  CheckResult,
  Dashboard,
} from 'backstage-plugin-data-refresh-common';
import { useTranslate } from '../../translation';
import { Note } from '../common/layout/Note';
import { Toolbar } from '../common/layout/Toolbar';
import { ActionButton } from './ActionButton';

/** Lets an owner accept what a monitor has found. */
export function MarkNormalButton(props: {
  dashboard: Dashboard;
  check: CheckResult;
}): JSX.Element | null {
  const { entityRef, can } = props.dashboard;
  const { kind, state, severity, name, unpublished } = props.check;
  const t = useTranslate();
  const hasFailed = state === 'failed' && severity === 'error';
  if (!can.manage || kind !== 'monitor' || !hasFailed) {
    return null;
  }
  return (
    <Toolbar>
      <ActionButton
        variant="secondary"
        aria-label={t('checks.normal.label', { name })}
        action={api => api.markNormal(entityRef, name)}
        failureTitle={t('checks.normal.failed')}
      >
        {t('checks.normal.button')}
      </ActionButton>
      <Note>
        {t(unpublished ? 'checks.normal.publishes' : 'checks.normal.lasts')}
      </Note>
    </Toolbar>
  );
}
