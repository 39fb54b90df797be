import {
  Alert,
  Button,
  Dialog,
  DialogBody,
  DialogFooter,
  DialogHeader,
  Flex,
} from '@backstage/ui';
import { useId, useState } from 'react';
import { SNAPSHOT_TIMEOUT, useLoaded } from '../../live/useLoaded';
import { useTranslate } from '../../translation';
import { Await } from '../common/loading/Await';
import { FailureExplanation } from '../common/status/FailureExplanation';

function Result({ name }: { name: string }): JSX.Element {
  const t = useTranslate();
  // A key for each opening, so that an earlier success is never shown again.
  const loaded = useLoaded(
    ['test', name, useId()],
    api => api.testSource(name),
    SNAPSHOT_TIMEOUT,
  );
  return (
    <Await loaded={loaded}>
      {({ ok, message, failure }) => (
        <Flex direction="column" gap="3">
          <Alert
            role="status"
            status={ok ? 'success' : 'danger'}
            icon
            title={t(ok ? 'sources.connected' : 'sources.notConnected')}
            description={message === failure?.reason ? undefined : message}
          />
          {failure && <FailureExplanation failure={failure} atSource />}
        </Flex>
      )}
    </Await>
  );
}

/** Has the backend connect to a source, and shows how that went. */
export function TestButton({ name }: { name: string }): JSX.Element {
  const t = useTranslate();
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button
        variant="secondary"
        aria-label={t('sources.testLabel', { name })}
        onPress={() => setOpen(true)}
      >
        {t('sources.test')}
      </Button>
      <Dialog isOpen={isOpen} onOpenChange={setOpen} width={480}>
        <DialogHeader>{t('sources.testTitle', { name })}</DialogHeader>
        <DialogBody>
          <Result name={name} />
        </DialogBody>
        <DialogFooter>
          <Button variant="secondary" slot="close">
            {t('sources.close')}
          </Button>
        </DialogFooter>
      </Dialog>
    </>
  );
}
