import { Button, type ButtonProps } from '@backstage/ui';
import { RiPlayLine, RiUploadLine } from '@remixicon/react';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { createContext, useContext, useState, type ReactNode } from 'react';
import { isBlocked } from '../../format/dashboards';
import { useTranslate } from '../../translation';
import { CancelButton } from './CancelButton';
import { RunNowDialog, type RunRequest } from './RunNowDialog';

const ConfirmContext = createContext<(request: RunRequest) => void>(() => {});

function canStart({
  can,
  kind,
  verdict,
  lapse,
  activeRun,
}: Dashboard): boolean {
  return (
    can.run &&
    kind !== 'pushed' &&
    verdict !== 'invalid' &&
    !lapse &&
    !activeRun
  );
}

/** Holds the confirmation, so that it outlives a row that polling moves or removes. */
export function RunNowProvider(props: { children: ReactNode }): JSX.Element {
  const [request, setRequest] = useState<RunRequest>();
  return (
    <ConfirmContext.Provider value={setRequest}>
      {props.children}
      {request && (
        <RunNowDialog {...request} onClose={() => setRequest(undefined)} />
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
  if (!canStart(dashboard)) {
    return null;
  }
  return (
    <Button
      variant={variant}
      iconStart={<RiPlayLine />}
      aria-label={t('runNow.label', { title: dashboard.title })}
      onPress={() => confirm({ dashboard })}
    >
      {t('runNow.button')}
    </Button>
  );
}

/** After a blocked run, one more with blocking waived, for those who may. */
export function PublishAnywayButton(props: {
  dashboard: Dashboard;
}): JSX.Element | null {
  const { dashboard } = props;
  const t = useTranslate();
  const confirm = useContext(ConfirmContext);
  if (
    dashboard.kind !== 'queried' ||
    !isBlocked(dashboard) ||
    !dashboard.can.manage ||
    !canStart(dashboard)
  ) {
    return null;
  }
  return (
    <Button
      variant="secondary"
      iconStart={<RiUploadLine />}
      onPress={() => confirm({ dashboard, waiveBlocking: true })}
    >
      {t('publishAnyway.button')}
    </Button>
  );
}
