import { Button, Flex, Text } from '@backstage/ui';
import type { Key } from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { useTranslate } from '../../translation';
import { ConfirmDialog } from '../actions/ConfirmDialog';
import type { Action } from '../actions/useAction';
import { Age } from '../common/values/Age';
import { EntityName } from '../common/values/EntityName';
import { Note } from '../common/layout/Note';

export function KeyRow(props: {
  item: Omit<Key, 'purpose'>;
  purpose: string;
  onRevoke: Action;
}): JSX.Element {
  const { hint, createdBy, createdAt, lastUsedAt } = props.item;
  const t = useTranslate();
  const [isAsking, setAsking] = useState(false);
  const name = t('settings.keys.name', {
    purpose: props.purpose,
    hint,
  });
  return (
    <li>
      <Flex align="center" justify="between" gap="3">
        <div>
          <Text as="p">{name}</Text>
          <Note>
            {t('settings.keys.created', {
              user: <EntityName entityRef={createdBy} />,
              age: <Age at={createdAt} />,
            })}
            {lastUsedAt
              ? t('settings.keys.used', { age: <Age at={lastUsedAt} /> })
              : t('settings.keys.unused')}
          </Note>
        </div>
        <Button
          variant="secondary"
          aria-label={t('settings.keys.revokeLabel', { name })}
          onPress={() => setAsking(true)}
        >
          {t('settings.keys.revoke')}
        </Button>
      </Flex>
      {isAsking && (
        <ConfirmDialog
          question={t('settings.keys.revokeQuestion')}
          confirmLabel={t('settings.keys.revoke')}
          failureTitle={t('settings.keys.revokeFailed')}
          destructive
          onConfirm={props.onRevoke}
          onClose={() => setAsking(false)}
        >
          <Text as="p">{t('settings.keys.revokeExplanation', { name })}</Text>
        </ConfirmDialog>
      )}
    </li>
  );
}
