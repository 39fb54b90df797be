import { RiShieldCheckLine } from '@remixicon/react';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { useTranslate } from '../../translation';
import { ActionButton } from './ActionButton';

export function RunChecksButton(props: {
  dashboard: Dashboard;
  inProgress: boolean;
}): JSX.Element | null {
  const { entityRef, can } = props.dashboard;
  const t = useTranslate();
  if (!can.run) {
    return null;
  }
  return (
    <ActionButton
      variant="secondary"
      iconStart={<RiShieldCheckLine />}
      isPending={props.inProgress}
      action={api => api.runChecks(entityRef)}
      failureTitle={t('checks.runFailed')}
    >
      {t('checks.run')}
    </ActionButton>
  );
}
