import {
  Alert,
  Button,
  Dialog,
  DialogBody,
  DialogFooter,
  DialogHeader,
  Flex,
  Text,
} from '@backstage/ui';
import { useState, type ReactNode } from 'react';
import { useTranslate } from '../../../translation';

/** Shows a secret that nothing can show again. Done closes it; Escape and the cross ask first. */
export function ShownOnceDialog(props: {
  title: string;
  onClose: () => void;
  children: ReactNode;
}): JSX.Element {
  const t = useTranslate();
  const [isAsking, setAsking] = useState(false);
  return (
    <Dialog
      isOpen
      isDismissable={false}
      onOpenChange={() => setAsking(true)}
      width={620}
    >
      <DialogHeader>{props.title}</DialogHeader>
      <DialogBody>
        <Flex direction="column" gap="4">
          <Alert status="warning" icon title={t('settings.keys.once')} />
          {props.children}
        </Flex>
      </DialogBody>
      <DialogFooter>
        {isAsking && (
          <Text role="alert" weight="bold" style={{ flex: 1 }}>
            {t('settings.keys.closeQuestion')}
          </Text>
        )}
        <Button onPress={props.onClose}>
          {t(isAsking ? 'settings.keys.closeAnyway' : 'settings.keys.done')}
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
