import { Button, Select } from '@backstage/ui';
import {
  ACTIVITY_KINDS,
  ACTIVITY_STATUSES,
} from 'backstage-plugin-data-refresh-common/internal';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { PERIODS, type Period, type View } from '../../view/view';
import { MultiSelect } from '../common/inputs/MultiSelect';

export function isNarrowed({ kind, outcome, period }: View): boolean {
  return kind.length > 0 || outcome.length > 0 || period !== 'all';
}

export function ActivityFilters(): JSX.Element {
  const t = useTranslate();
  const { view, narrow } = useView();

  return (
    <>
      <MultiSelect
        label={t('activity.filter.kind')}
        values={ACTIVITY_KINDS}
        chosen={view.kind}
        labelOf={kind => t(`activity.kind.${kind}`)}
        onChange={kind => narrow({ kind })}
      />
      <MultiSelect
        label={t('activity.filter.status')}
        values={ACTIVITY_STATUSES}
        chosen={view.outcome}
        labelOf={status => t(`run.status.${status}`)}
        onChange={outcome => narrow({ outcome })}
      />
      <Select
        style={{ flex: '0 1 9rem' }}
        aria-label={t('activity.filter.period')}
        options={PERIODS.map(id => ({ id, label: t(`activity.period.${id}`) }))}
        value={view.period}
        onChange={period => narrow({ period: period as Period })}
      />
      {isNarrowed(view) && (
        <Button
          variant="tertiary"
          onPress={() => narrow({ kind: [], outcome: [], period: 'all' })}
        >
          {t('filters.clear')}
        </Button>
      )}
    </>
  );
}
