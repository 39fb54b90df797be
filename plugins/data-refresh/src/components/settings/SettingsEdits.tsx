import { createContext, useContext, useState, type ReactNode } from 'react';
import type { RecipientsDraft } from './recipientsDraft';
import type { ScheduleDraft } from './scheduleDraft';
import type { Edited, Edits } from './useDraft';

interface SettingsEdits {
  schedule: Edits<ScheduleDraft>;
  recipients: Edits<RecipientsDraft>;
}

const EditsContext = createContext<SettingsEdits | undefined>(undefined);

/** Holds what has not been applied, so that it outlives a look at another section or a spell of being invalid. */
export function SettingsEditsProvider(props: {
  children: ReactNode;
}): JSX.Element {
  const schedule = useState<Edited<ScheduleDraft>>();
  const recipients = useState<Edited<RecipientsDraft>>();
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
