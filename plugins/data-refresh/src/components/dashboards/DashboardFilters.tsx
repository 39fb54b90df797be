import { Button, Select, ToggleButton } from '@backstage/ui';
import { RiCloseLine, RiSortDesc, RiUserLine } from '@remixicon/react';
import {
  DASHBOARD_SORTS,
  DASHBOARD_STATES,
  VERDICTS,
  type DashboardSort,
} from 'backstage-plugin-data-refresh-common/internal';
import { useScopeNoun } from '../../live/scopeNoun';
import { useFacets } from '../../live/useFacets';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { NO_FILTERS, hasFilters } from '../../view/view';
import { MultiSelect } from '../common/inputs/MultiSelect';
import { SearchBox } from '../common/inputs/SearchBox';
import { Toolbar } from '../common/layout/Toolbar';
import styles from './DashboardFilters.module.css';

/** Filters that only links set. They show while they are on. */
const LINKED_FILTERS = [
  'following',
  'needsAttention',
  'inProgress',
  'stoppedBy',
] as const;

/** Paused and Archived are offered as states, since their verdicts leave out a dashboard that is also failing. */
const OFFERED_VERDICTS = VERDICTS.filter(
  verdict => !DASHBOARD_STATES.some(state => state === verdict),
);

export function DashboardFilters(props: { entity?: string }): JSX.Element {
  const { entity } = props;
  const t = useTranslate();
  const { view, narrow } = useView();
  const isMixed = useScopeNoun() === 'item';
  const { facets, titleOfOwner } = useFacets(entity);

  return (
    <Toolbar>
      <SearchBox value={view.search} onChange={search => narrow({ search })} />
      {(isMixed || view.type.length > 0) && (
        <MultiSelect
          label={t('filters.type')}
          values={facets?.types}
          chosen={view.type}
          labelOf={type => t(`type.${type}`)}
          onChange={type => narrow({ type })}
        />
      )}
      <MultiSelect
        label={t('filters.verdict')}
        values={OFFERED_VERDICTS}
        chosen={view.verdict}
        labelOf={verdict => t(`verdict.${verdict}`)}
        onChange={verdict => narrow({ verdict })}
      />
      <MultiSelect
        label={t('filters.state')}
        values={DASHBOARD_STATES}
        chosen={view.state}
        labelOf={state => t(`settings.state.name.${state}`)}
        onChange={state => narrow({ state })}
      />
      <MultiSelect
        label={t('filters.owner')}
        values={facets?.owners}
        chosen={view.owner}
        labelOf={titleOfOwner}
        onChange={owner => narrow({ owner })}
      />
      <MultiSelect
        label={t('filters.source')}
        values={facets?.sources}
        chosen={view.source}
        labelOf={String}
        onChange={source => narrow({ source })}
      />
      {(['project', 'tag'] as const).map(
        name =>
          Boolean(facets?.[`${name}s`].length || view[name].length) && (
            <MultiSelect
              key={name}
              label={t(`filters.${name}`)}
              values={facets?.[`${name}s`]}
              chosen={view[name]}
              labelOf={String}
              onChange={chosen => narrow({ [name]: chosen })}
            />
          ),
      )}
      <ToggleButton
        iconStart={<RiUserLine />}
        isSelected={view.mine}
        onChange={mine => narrow({ mine })}
      >
        {t('filters.mine')}
      </ToggleButton>
      {LINKED_FILTERS.filter(name => view[name]).map(name => (
        <ToggleButton
          key={name}
          iconEnd={<RiCloseLine />}
          isSelected
          onChange={() => narrow({ [name]: NO_FILTERS[name] })}
        >
          {name === 'stoppedBy'
            ? t('filters.stoppedBy', { plan: view.stoppedBy })
            : t(`filters.${name}`)}
        </ToggleButton>
      ))}
      {hasFilters(view) && (
        <Button variant="tertiary" onPress={() => narrow(NO_FILTERS)}>
          {t('filters.clear')}
        </Button>
      )}
      <Select
        className={styles.sort}
        icon={<RiSortDesc />}
        aria-label={t('filters.sort')}
        options={DASHBOARD_SORTS.map(id => ({ id, label: t(`sort.${id}`) }))}
        value={view.sort}
        onChange={sort => narrow({ sort: sort as DashboardSort })}
      />
    </Toolbar>
  );
}
