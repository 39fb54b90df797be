import { Button, Text } from '@backstage/ui';
import { RiArrowGoBackLine } from '@remixicon/react';
import type {
  Dashboard,
  DashboardSettings,
  SettingsBody,
} from 'backstage-plugin-data-refresh-common';
import { useState, type ReactNode } from 'react';
import { useTranslate } from '../../translation';
import { ConfirmDialog } from '../actions/ConfirmDialog';
import { Age } from '../common/values/Age';
import { EntityName } from '../common/values/EntityName';
import { Note } from '../common/layout/Note';
import styles from './Settings.module.css';

/** Who overrode a setting and when, and the way back to the catalog. */
export function Override(props: {
  dashboard: Dashboard;
  setting: keyof SettingsBody;
  label: string;
  override: DashboardSettings['state']['override'];
  /** The catalog's value, in words. */
  catalog: ReactNode;
  onReverted?: () => void;
}): JSX.Element | null {
  const { dashboard, setting, override } = props;
  const t = useTranslate();
  const [isAsking, setAsking] = useState(false);
  if (!override) {
    return null;
  }
  const catalog = t('settings.override.catalog', {
    value: <>{props.catalog}</>,
  });
  return (
    <div className={styles.override}>
      <div>
        <Text as="p" variant="body-small">
          {t('settings.override.by', {
            user: <EntityName entityRef={override.by} />,
            age: <Age at={override.at} />,
          })}
        </Text>
        <Note>{catalog}</Note>
      </div>
      {dashboard.can.manage && (
        <Button
          variant="secondary"
          iconStart={<RiArrowGoBackLine />}
          aria-label={t('settings.override.label', { setting: props.label })}
          onPress={() => setAsking(true)}
        >
          {t('settings.override.revert')}
        </Button>
      )}
      {isAsking && (
        <ConfirmDialog
          question={t('settings.override.question')}
          confirmLabel={t('settings.override.revert')}
          failureTitle={t('settings.override.failed')}
          onConfirm={api =>
            api
              .changeSettings(dashboard.entityRef, { [setting]: null })
              .then(props.onReverted)
          }
          onClose={() => setAsking(false)}
        >
          <Text as="p">{catalog}</Text>
        </ConfirmDialog>
      )}
    </div>
  );
}
