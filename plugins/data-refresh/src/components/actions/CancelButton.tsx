import type { ButtonProps } from '@backstage/ui';
import { RiStopLine } from '@remixicon/react';
import {
  isInFlight,
  type Run,
} from 'backstage-plugin-data-refresh-common/internal';
import { useTranslate } from '../../translation';
import { ActionButton } from './ActionButton';

export function CancelButton(props: {
  run: Run;
  variant: ButtonProps['variant'];
}): JSX.Element | null {
  const { run, variant } = props;
  const t = useTranslate();
  if (!run.can.run || run.kind === 'pushed' || !isInFlight(run)) {
    return null;
  }
  return (
    <ActionButton
      variant={variant}
      iconStart={<RiStopLine />}
      aria-label={t('cancel.label', {
        title: run.title,
        number: String(run.number),
      })}
      isDisabled={run.cancelRequested}
      action={api => api.cancelRun(run.id)}
      failureTitle={t('cancel.failed')}
    >
      {t('cancel.button')}
    </ActionButton>
  );
}
