import { Button, Select } from '@backstage/ui';
import { TIERS } from 'backstage-plugin-data-refresh-common/internal';
import { useFacets } from '../../live/useFacets';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import {
  ANSWERS,
  hasFilters,
  NO_QUEUE_FILTERS,
  type View,
} from '../../view/view';
import { MultiSelect } from '../common/inputs/MultiSelect';
import { SearchBox } from '../common/inputs/SearchBox';
import { SegmentedControl } from '../common/inputs/SegmentedControl';
import { Toolbar } from '../common/layout/Toolbar';
import { AssigneePicker } from './AssigneePicker';
import styles from './Queue.module.css';

export function QueueFilters({ entity }: { entity?: string }): JSX.Element {
  const t = useTranslate();
  const { view, narrow } = useView();
  const { facets, titleOfOwner } = useFacets(entity);
  return (
    <Toolbar>
      <SegmentedControl
        label={t('incidents.state.label')}
        values={['open', 'closed']}
        chosen={view.closed ? 'closed' : 'open'}
        labelOf={state => t(`incidents.state.${state}`)}
        onChange={state => narrow({ closed: state === 'closed' })}
      />
      <SearchBox value={view.search} onChange={search => narrow({ search })} />
      <MultiSelect
        label={t('filters.owner')}
        values={facets?.owners}
        chosen={view.owner}
        labelOf={titleOfOwner}
        onChange={owner => narrow({ owner })}
      />
      <MultiSelect
        label={t('incidents.tier')}
        values={TIERS.map(String)}
        chosen={view.tier.map(String)}
        labelOf={tier => t('marker.tier', { tier })}
        onChange={chosen =>
          narrow({ tier: TIERS.filter(tier => chosen.includes(String(tier))) })
        }
      />
      <AssigneePicker
        isFilter
        value={view.assignee}
        onChange={assignee => narrow({ assignee })}
      />
      <Select
        className={styles.filter}
        aria-label={t('incidents.answer.label')}
        options={ANSWERS.map(id => ({
          id,
          label: t(`incidents.answer.${id}`),
        }))}
        value={view.acknowledged}
        onChange={id => narrow({ acknowledged: id as View['acknowledged'] })}
      />
      {hasFilters(view, NO_QUEUE_FILTERS) && (
        <Button variant="tertiary" onPress={() => narrow(NO_QUEUE_FILTERS)}>
          {t('filters.clear')}
        </Button>
      )}
    </Toolbar>
  );
}
