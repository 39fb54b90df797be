import { createContext, useContext, useState, type ReactNode } from 'react';
import type { RecipientsDraft } from './recipientsDraft';
import type { ScheduleDraft } from './scheduleDraft';
import type { Edits } from './useDraft';

interface SettingsEdits {
  schedule: Edits<ScheduleDraft>;
  recipients: Edits<RecipientsDraft>;
}

const EditsContext = createContext<SettingsEdits | undefined>(undefined);

/** Holds what has not been applied, so that it outlives a look at another section or a spell of being invalid. */
export function SettingsEditsProvider(props: {
  children: ReactNode;
}): JSX.Element {
  const schedule = useState<ScheduleDraft>();
  const recipients = useState<RecipientsDraft>();
  return (
    <EditsContext.Provider value={{ schedule, recipients }}>
      {props.children}
    </EditsContext.Provider>
  );
}

export function useSettingsEdits(): SettingsEdits {
  const edits = useContext(EditsContext);
  if (!edits) {
    throw new Error('useSettingsEdits needs a SettingsEditsProvider above it');
  }
  return edits;
}
