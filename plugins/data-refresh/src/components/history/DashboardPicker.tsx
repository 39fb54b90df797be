import { Select } from '@backstage/ui';
import { useState } from 'react';
import { nameIfAmbiguous, titleOf } from '../../format/titles';
import { useLoaded } from '../../live/useLoaded';
import { useScopeNoun } from '../../live/scopeNoun';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';

const ALL = 'all';
const OFFERED = 50;

/** Narrows History to one dashboard. The server does the searching. */
export function DashboardPicker(props: { entity?: string }): JSX.Element {
  const t = useTranslate();
  const noun = useScopeNoun();
  const { view, setView } = useView();
  const [search, setSearch] = useState('');
  const query = {
    entity: props.entity,
    search: search.trim() || undefined,
    sort: 'name' as const,
    limit: OFFERED,
  };
  const found = useLoaded(['choices', query], api => api.listDashboards(query));

  const chosen = view.of || ALL;
  const options: { id: string; label: string }[] = [
    { id: ALL, label: t(`scope.${noun}.all`) },
    ...(found.answer?.value.items ?? []).map((each, _, all) => ({
      id: each.entityRef,
      label: titleOf(each),
      description: nameIfAmbiguous(each, all),
    })),
  ];
  if (!options.some(({ id }) => id === chosen)) {
    options.push({ id: chosen, label: chosen.replace(/^.*\//, '') });
  }

  return (
    <Select
      style={{ flex: '0 1 18rem' }}
      aria-label={t(`scope.${noun}.name`)}
      options={options}
      search={{
        mode: 'server',
        inputValue: search,
        onInputChange: setSearch,
        placeholder: t('filters.search'),
      }}
      value={chosen}
      onChange={id => setView({ of: id === ALL ? '' : String(id), cursor: [] })}
    />
  );
}
