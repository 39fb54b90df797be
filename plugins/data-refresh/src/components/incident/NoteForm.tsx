import { Checkbox, Flex, Text, TextAreaField } from '@backstage/ui';
import {
  MAX_NOTE_LENGTH,
  type QueuedIncident,
} from 'backstage-plugin-data-refresh-common/internal';
import { useId, useState } from 'react';
import { useTranslate } from '../../translation';
import { ActionButton } from '../actions/ActionButton';
import { Field } from '../common/inputs/Field';
import styles from './Queue.module.css';

/** What is typed stays until the note has been stored. */
export function NoteForm({
  incident,
}: {
  incident: QueuedIncident;
}): JSX.Element {
  const t = useTranslate();
  const hintId = useId();
  const [text, setText] = useState('');
  const [isMarked, setMarked] = useState(false);
  const isOpen = !incident.closedAt;
  const excess = text.trim().length - MAX_NOTE_LENGTH;
  return (
    <Flex direction="column" gap="3" className={styles.form}>
      <Field problem={excess > 0 && t('note.tooLong', { count: excess })}>
        <TextAreaField
          label={t('note.label')}
          description={t('note.hint', { limit: MAX_NOTE_LENGTH })}
          isInvalid={excess > 0}
          value={text}
          onChange={setText}
        />
      </Field>
      {isOpen && (
        <div>
          <Checkbox
            isSelected={isMarked}
            onChange={setMarked}
            aria-describedby={hintId}
          >
            {t('note.forReaders')}
          </Checkbox>
          <Text id={hintId} as="p" variant="body-small" color="secondary">
            {t('note.forReadersHint')}
          </Text>
        </div>
      )}
      <div>
        <ActionButton
          variant="secondary"
          isDisabled={text.trim() === '' || excess > 0}
          failureTitle={t('note.failed')}
          action={async api => {
            await api.addNote(incident.id, {
              text,
              forReaders: isOpen && isMarked,
            });
            setText('');
            setMarked(false);
          }}
        >
          {t('note.add')}
        </ActionButton>
      </div>
    </Flex>
  );
}
