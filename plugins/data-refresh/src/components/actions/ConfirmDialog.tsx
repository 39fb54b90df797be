import { useApi } from '@backstage/core-plugin-api';
import {
  Alert,
  Button,
  Dialog,
  DialogBody,
  DialogFooter,
  DialogHeader,
  Flex,
} from '@backstage/ui';
import { useState, type FormEvent, type ReactNode } from 'react';
import { dataRefreshApiRef } from '../../api';
import { messageOf, statusOf } from '../../format/errors';
import { usePolling } from '../../live/Poller';
import { useTranslate } from '../../translation';
import type { Action } from './useAction';

/** Asks before a request is made, and stays open to tell of a refusal. */
export function ConfirmDialog(props: {
  question: string;
  confirmLabel: string;
  failureTitle: string;
  /** Tells of a 409 as news, where that is no fault. */
  conflictTitle?: string;
  destructive?: boolean;
  /** Whether the request may go. If not, the children say why. */
  validate?: () => boolean;
  onConfirm: Action;
  onClose: () => void;
  children: ReactNode;
}): JSX.Element {
  const { validate, onConfirm, onClose } = props;
  const t = useTranslate();
  const api = useApi(dataRefreshApiRef);
  const { refresh } = usePolling();
  const [isPending, setPending] = useState(false);
  const [error, setError] = useState<unknown>();
  const conflict = statusOf(error) === 409 && props.conflictTitle;

  async function confirm(event: FormEvent): Promise<void> {
    event.preventDefault();
    // React would pass the event on to a form behind the dialog.
    event.stopPropagation();
    if (isPending || (validate && !validate())) {
      return;
    }
    setPending(true);
    try {
      await onConfirm(api);
      onClose();
    } catch (refusal) {
      setError(refusal);
    }
    setPending(false);
    await refresh();
  }

  return (
    <Dialog isOpen onOpenChange={onClose} width={460}>
      <DialogHeader>{props.question}</DialogHeader>
      <form noValidate onSubmit={confirm} style={{ display: 'contents' }}>
        <DialogBody>
          <Flex direction="column" gap="4">
            {props.children}
            {error !== undefined && (
              <Alert
                role="alert"
                status={conflict ? 'info' : 'danger'}
                icon
                title={conflict || props.failureTitle}
                description={messageOf(error)}
              />
            )}
          </Flex>
        </DialogBody>
        <DialogFooter>
          <Button variant="secondary" onPress={onClose}>
            {t('runNow.decline')}
          </Button>
          <Button
            destructive={props.destructive}
            isPending={isPending}
            type="submit"
          >
            {error ? t('connection.retry') : props.confirmLabel}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
