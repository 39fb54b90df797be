import { Flex, Link, Text, ToggleButton } from '@backstage/ui';
import {
  ITEM_TYPES,
  type Project,
} from 'backstage-plugin-data-refresh-common/internal';
import { useState } from 'react';
import { usePolled } from '../../live/usePolled';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { tableOf } from '../../view/view';
import { ErrorText } from '../common/layout/ErrorText';
import { Note } from '../common/layout/Note';
import { NoValue } from '../common/layout/NoValue';
import type { ListColumn } from '../common/lists/ListTable';
import { Age } from '../common/values/Age';
import { EntityName } from '../common/values/EntityName';
import { Listing } from './Listing';
import { ProjectKeys } from './ProjectKeys';

function Found({ project }: { project: Project }): JSX.Element {
  const { name, counts, pending } = project;
  const t = useTranslate();
  const { linkTo } = useView();
  const types = ITEM_TYPES.filter(type => counts[type] > 0);
  return (
    <Flex direction="column" gap="0" align="start">
      {types.map(type => (
        <Link
          key={type}
          href={linkTo(tableOf({ project: [name], type: [type] }))}
          standalone
        >
          {t(`counted.${type}`, { count: counts[type] })}
        </Link>
      ))}
      {types.length === 0 && <NoValue />}
      <Note>{pending > 0 && t('projects.pending', { count: pending })}</Note>
    </Flex>
  );
}

/** What each project has discovered, and what stands in its way. A portal without projects shows nothing. */
export function Projects(): JSX.Element | null {
  const t = useTranslate();
  const [opened, setOpened] = useState<string>();
  const loaded = usePolled(['projects'], api => api.listProjects());
  if (!loaded.error && !loaded.answer?.value.items.length) {
    return null;
  }
  const columns: ListColumn<Project>[] = [
    {
      label: t('filters.project'),
      width: '26%',
      wide: true,
      cell: ({ name, type, source, owner }) => (
        <>
          <Text weight="bold">{name}</Text>
          <Note>
            {type}
            {source !== type && source}
            {owner && <EntityName entityRef={owner} />}
          </Note>
        </>
      ),
    },
    {
      label: t('projects.found'),
      width: '20%',
      cell: project => <Found project={project} />,
    },
    {
      label: t('projects.listed'),
      cell: ({ listedAt, problem }) => (
        <>
          {listedAt ? <Age at={listedAt} /> : t('runners.never')}
          {problem && <ErrorText>{problem}</ErrorText>}
        </>
      ),
    },
    {
      label: t('dashboards.actions'),
      width: '7rem',
      align: 'end',
      wide: true,
      // The other tools are asked, so they post nothing.
      cell: ({ name, type }) =>
        type === 'dbt' && (
          <ToggleButton
            aria-label={t('projects.keysOf', { project: name })}
            isSelected={opened === name}
            onChange={isOn => setOpened(isOn ? name : undefined)}
          >
            {t('settings.keys.title')}
          </ToggleButton>
        ),
    },
  ];
  return (
    <Flex direction="column" gap="3">
      <Listing
        label={t('projects.title')}
        headed
        loaded={loaded}
        columns={columns}
      />
      {opened && <ProjectKeys key={opened} project={opened} />}
    </Flex>
  );
}
