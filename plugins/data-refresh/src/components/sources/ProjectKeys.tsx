import { Text } from '@backstage/ui';
import { RiAddLine } from '@remixicon/react';
import type { NewProjectKey } from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { ActionButton } from '../actions/ActionButton';
import { ShownOnceDialog } from '../common/inputs/ShownOnceDialog';
import { Snippet } from '../common/inputs/Snippet';
import { Panel } from '../common/layout/Panel';
import { Toolbar } from '../common/layout/Toolbar';
import { DividedList } from '../common/lists/DividedList';
import { Await } from '../common/loading/Await';
import { KeyRow } from '../settings/KeyRow';

function commandOf({ key, url }: NewProjectKey): string {
  return [
    'for file in manifest run_results; do',
    `  curl --fail -H 'Authorization: Bearer ${key}' -H 'Content-Type: application/json' --data-binary "@target/$file.json" '${url.replaceAll("'", '%27')}'`,
    'done',
  ].join('\n');
}

/** The keys with which a dbt project's builds post their artifacts. */
export function ProjectKeys({ project }: { project: string }): JSX.Element {
  const t = useTranslate();
  const [made, setMade] = useState<NewProjectKey>();
  const loaded = usePolled(['project keys', project], api =>
    api.listProjectKeys(project),
  );
  const title = t('projects.keysOf', { project });
  return (
    <Panel title={title} note={t('projects.keysNote')}>
      <Await loaded={loaded}>
        {({ items }) =>
          items.length === 0 ? (
            <Text as="p">{t('projects.noKeys')}</Text>
          ) : (
            <DividedList label={title}>
              {items.map(item => (
                <KeyRow
                  key={item.id}
                  item={item}
                  purpose={t('projects.key')}
                  onRevoke={api => api.revokeProjectKey(project, item.id)}
                />
              ))}
            </DividedList>
          )
        }
      </Await>
      <Toolbar>
        <ActionButton
          variant="secondary"
          iconStart={<RiAddLine />}
          action={api => api.createProjectKey(project).then(setMade)}
          failureTitle={t('settings.keys.createFailed')}
        >
          {t('projects.newKey')}
        </ActionButton>
      </Toolbar>
      {made && (
        <ShownOnceDialog
          title={t('projects.newKey')}
          onClose={() => setMade(undefined)}
        >
          <Snippet label={t('settings.keys.key')} text={made.key} />
          <Snippet label={t('projects.command')} text={commandOf(made)} />
          <Text as="p">{t('projects.commandHint', { project })}</Text>
        </ShownOnceDialog>
      )}
    </Panel>
  );
}
