import { stringifyEntityRef, type UserEntity } from '@backstage/catalog-model';
import { useApiHolder } from '@backstage/core-plugin-api';
import { catalogApiRef } from '@backstage/plugin-catalog-react';
import { Select } from '@backstage/ui';
import { ME, NOBODY } from 'backstage-plugin-data-refresh-common/internal';
import { useState } from 'react';
import { useLoaded } from '../../live/useLoaded';
import { useTranslate } from '../../translation';
import styles from './Queue.module.css';

const ANY = 'any';
const OFFERED = 20;
const NAMES = ['metadata.name', 'metadata.title', 'spec.profile.displayName'];

interface Option {
  id: string;
  label: string;
}

function useUsers(term: string): Option[] {
  const catalog = useApiHolder().get(catalogApiRef);
  const { answer } = useLoaded(['users', term], async () => {
    const found = await catalog?.queryEntities({
      filter: { kind: 'user' },
      fullTextFilter: term ? { term, fields: NAMES } : undefined,
      fields: ['kind', 'metadata.namespace', ...NAMES],
      orderFields: { field: 'metadata.name', order: 'asc' },
      limit: OFFERED,
    });
    return (found?.items ?? []) as UserEntity[];
  });
  return (answer?.value ?? []).map(user => ({
    id: stringifyEntityRef(user),
    label:
      user.spec?.profile?.displayName ??
      user.metadata.title ??
      user.metadata.name,
  }));
}

/** Chooses `me`, `nobody` or a user, whom the catalog searches for. As a filter, it also offers no choice at all. */
export function AssigneePicker(props: {
  isFilter?: boolean;
  value: string;
  onChange: (assignee: string) => void;
}): JSX.Element {
  const { isFilter, value, onChange } = props;
  const t = useTranslate();
  const [search, setSearch] = useState('');
  const [last, setLast] = useState<Option>();
  const term = search.trim();
  const users = useUsers(term);

  const chosen = value || ANY;
  const fixed = ([ANY, ME, NOBODY] as const)
    .filter(id => (isFilter || id !== ANY) && (!term || id === chosen))
    .map(id => ({ id, label: t(`incidents.assignee.${id}`) }));
  // During a search its results come first, so that Enter takes the best of them.
  const options: Option[] = term ? [...users, ...fixed] : [...fixed, ...users];
  if (!options.some(({ id }) => id === chosen)) {
    options.push(
      last?.id === chosen
        ? last
        : { id: chosen, label: chosen.replace(/^.*\//, '') },
    );
  }

  const label = t('incidents.assignee.label');
  return (
    <Select
      {...(isFilter
        ? { 'aria-label': label, className: styles.filter }
        : { label })}
      options={options}
      search={{
        mode: 'server',
        inputValue: search,
        onInputChange: setSearch,
        placeholder: t('filters.search'),
      }}
      value={chosen}
      onChange={key => {
        setLast(options.find(({ id }) => id === key));
        setSearch('');
        onChange(key === ANY ? '' : String(key));
      }}
    />
  );
}
