import { Text } from '@backstage/ui';
import type {
  Dashboard,
  DashboardState,
} from 'backstage-plugin-data-refresh-common/internal';
import { useState, type ReactNode } from 'react';
import { useTranslate } from '../../translation';
import { ConfirmDialog } from './ConfirmDialog';

const TARGETS = {
  pause: 'paused',
  resume: 'active',
  archive: 'archived',
  unarchive: 'active',
} as const;

type Change = keyof typeof TARGETS;

const OFFERED: Record<DashboardState, Change[]> = {
  active: ['pause', 'archive'],
  paused: ['resume', 'archive'],
  archived: ['unarchive'],
};

interface StateAction {
  id: Change;
  label: string;
  onAction: () => void;
}

/** The changes of state that the user may make, and the dialog that confirms them. */
export function useStateActions(dashboard: Dashboard): {
  actions: StateAction[];
  dialog: ReactNode;
} {
  const { entityRef, title, state, verdict, can } = dashboard;
  const t = useTranslate();
  const [change, setChange] = useState<Change>();
  const offered = can.manage && verdict !== 'invalid' ? OFFERED[state] : [];
  return {
    actions: offered.map(id => ({
      id,
      label: t(`stateChange.${id}.button`),
      onAction: () => setChange(id),
    })),
    dialog: change && (
      <ConfirmDialog
        question={t(`stateChange.${change}.question`, { title })}
        confirmLabel={t(`stateChange.${change}.button`)}
        failureTitle={t('stateChange.failed')}
        onConfirm={api =>
          api.changeSettings(entityRef, { state: TARGETS[change] })
        }
        onClose={() => setChange(undefined)}
      >
        <Text as="p">
          {t(
            dashboard.kind === 'queried'
              ? `stateChange.${change}.explanation`
              : `stateChange.outside.${change}`,
          )}
        </Text>
      </ConfirmDialog>
    ),
  };
}
