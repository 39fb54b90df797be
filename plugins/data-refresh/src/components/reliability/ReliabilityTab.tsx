import { Button, Flex, Select } from '@backstage/ui';
import { RiDownloadLine, RiPrinterLine } from '@remixicon/react';
import { useState } from 'react';
import { earlierMonths, formatMonth } from '../../format/reliability';
import { useSkew } from '../../live/clock';
import { useScopeNoun } from '../../live/scopeNoun';
import { useFacets } from '../../live/useFacets';
import { useLoaded } from '../../live/useLoaded';
import { useTranslate } from '../../translation';
import { useView } from '../../view/useView';
import { saveFile } from '../actions/saveFile';
import { useAction } from '../actions/useAction';
import { MultiSelect } from '../common/inputs/MultiSelect';
import { SearchBox } from '../common/inputs/SearchBox';
import { Toolbar } from '../common/layout/Toolbar';
import { Await } from '../common/loading/Await';
import { Report } from './Report';

const FIRST_ITEMS = 25;
const FURTHER_ITEMS = 100;
const THIS_MONTH = 'present';

export function ReliabilityTab({ entity }: { entity?: string }): JSX.Element {
  const t = useTranslate();
  const { view, narrow } = useView();
  const { facets, titleOfOwner } = useFacets(entity);
  const isMixed = useScopeNoun() === 'item';
  const [limit, setLimit] = useState(FIRST_ITEMS);
  const download = useAction(t('snapshot.downloadFailed'));
  const query = {
    entity,
    month: view.month || undefined,
    owner: view.owner,
    type: view.type,
    search: view.search.trim() || undefined,
  };
  // A report says when it was made, and is too much work to make again at every poll.
  const loaded = useLoaded(['reliability', query, limit], api =>
    api.getReliability({ ...query, limit }),
  );
  const report = loaded.answer?.value;
  const earlier = earlierMonths(
    Date.now() + useSkew(),
    report?.timezone ?? 'UTC',
  );
  const months = [...new Set([...earlier, view.month])].filter(Boolean);

  return (
    <Flex direction="column" gap="4">
      <Toolbar>
        <Select
          style={{ flex: '0 1 12rem' }}
          aria-label={t('reliability.month')}
          options={[
            { id: THIS_MONTH, label: t('reliability.thisMonth') },
            ...months.map(id => ({ id, label: formatMonth(id, t) })),
          ]}
          value={view.month || THIS_MONTH}
          onChange={id =>
            narrow({ month: id === THIS_MONTH ? '' : String(id) })
          }
        />
        <SearchBox
          value={view.search}
          onChange={search => narrow({ search })}
        />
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
          label={t('filters.owner')}
          values={facets?.owners}
          chosen={view.owner}
          labelOf={titleOfOwner}
          onChange={owner => narrow({ owner })}
        />
        <Button
          style={{ marginInlineStart: 'auto' }}
          variant="secondary"
          iconStart={<RiDownloadLine />}
          isDisabled={!report}
          isPending={download.isPending}
          onPress={() =>
            download.perform(async api =>
              saveFile(
                await api.downloadReliability(query),
                `reliability-${report?.month}.csv`,
              ),
            )
          }
        >
          {t('reliability.download')}
        </Button>
        <Button
          variant="secondary"
          iconStart={<RiPrinterLine />}
          isDisabled={!report}
          onPress={() => window.print()}
        >
          {t('reliability.print')}
        </Button>
      </Toolbar>
      <Await loaded={loaded}>
        {value => (
          <Report
            report={value}
            filters={[
              ...view.owner.map(titleOfOwner),
              ...view.type.map(type => t(`type.${type}`)),
              view.search,
            ]}
            stale={loaded.isPrevious}
          />
        )}
      </Await>
      {report && report.items.length < report.total.dashboards && (
        <Button
          style={{ alignSelf: 'start' }}
          variant="secondary"
          onPress={() => setLimit(limit + FURTHER_ITEMS)}
        >
          {t('reliability.more')}
        </Button>
      )}
    </Flex>
  );
}
