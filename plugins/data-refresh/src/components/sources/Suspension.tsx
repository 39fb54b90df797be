import { Button, Text, TextField } from '@backstage/ui';
import type { Plan } from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { useScopeNoun } from '../../live/scopeNoun';
import { useTranslate } from '../../translation';
import { ActionButton } from '../actions/ActionButton';
import { ConfirmDialog } from '../actions/ConfirmDialog';

const LONGEST_REASON = 500;

function SuspendDialog(props: {
  plan: Plan;
  onClose: () => void;
}): JSX.Element {
  const { name, dashboards: count } = props.plan;
  const t = useTranslate();
  const noun = useScopeNoun();
  const [reason, setReason] = useState('');
  const [tried, setTried] = useState(false);
  const isBlank = reason.trim() === '';
  return (
    <ConfirmDialog
      question={t('plans.question', { name })}
      confirmLabel={t('plans.suspend')}
      failureTitle={t('plans.suspendFailed')}
      validate={() => {
        setTried(true);
        return !isBlank;
      }}
      onConfirm={api => api.suspendPlan(name, { reason })}
      onClose={props.onClose}
    >
      <Text as="p">
        {t('plans.explanation', {
          count,
          things: t(`counted.${noun}`, { count }),
        })}
      </Text>
      <TextField
        label={t('plans.reason')}
        isInvalid={tried && isBlank}
        maxLength={LONGEST_REASON}
        value={reason}
        onChange={setReason}
      />
    </ConfirmDialog>
  );
}

export function SuspendButton({ plan }: { plan: Plan }): JSX.Element {
  const t = useTranslate();
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button
        variant="secondary"
        aria-label={t('plans.suspendLabel', { name: plan.name })}
        onPress={() => setOpen(true)}
      >
        {t('plans.suspend')}
      </Button>
      {isOpen && <SuspendDialog plan={plan} onClose={() => setOpen(false)} />}
    </>
  );
}

export function ResumeButton({ plan }: { plan: Plan }): JSX.Element {
  const { name } = plan;
  const t = useTranslate();
  return (
    <ActionButton
      variant="secondary"
      aria-label={t('plans.resumeLabel', { name })}
      action={api => api.resumePlan(name)}
      failureTitle={t('plans.resumeFailed')}
    >
      {t('plans.resume')}
    </ActionButton>
  );
}
