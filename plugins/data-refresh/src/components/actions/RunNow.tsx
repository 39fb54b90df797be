import { Button, type ButtonProps } from '@backstage/ui';
import { RiPlayLine } from '@remixicon/react';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { createContext, useContext, useState, type ReactNode } from 'react';
import { useTranslate } from '../../translation';
import { CancelButton } from './CancelButton';
import { RunNowDialog } from './RunNowDialog';

const ConfirmContext = createContext<(dashboard: Dashboard) => void>(() => {});

/** Holds the confirmation, so that it outlives a row that polling moves or removes. */
export function RunNowProvider(props: { children: ReactNode }): JSX.Element {
  const [dashboard, setDashboard] = useState<Dashboard>();
  return (
    <ConfirmContext.Provider value={setDashboard}>
      {props.children}
      {dashboard && (
        <RunNowDialog
          dashboard={dashboard}
          onClose={() => setDashboard(undefined)}
        />
      )}
    </ConfirmContext.Provider>
  );
}

/** Run now, or Cancel while a run is in flight, for those who may. */
export function RunButton(props: {
  dashboard: Dashboard;
  variant?: ButtonProps['variant'];
}): JSX.Element | null {
  const { dashboard, variant = 'secondary' } = props;
  const t = useTranslate();
  const confirm = useContext(ConfirmContext);
  if (dashboard.activeRun) {
    return <CancelButton run={dashboard.activeRun} variant={variant} />;
  }
  if (!dashboard.can.run || dashboard.verdict === 'invalid') {
    return null;
  }
  return (
    <Button
      variant={variant}
      iconStart={<RiPlayLine />}
      aria-label={t('runNow.label', { title: dashboard.title })}
      onPress={() => confirm(dashboard)}
    >
      {t('runNow.button')}
    </Button>
  );
}
