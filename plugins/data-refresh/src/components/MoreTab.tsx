import { Flex, Text } from '@backstage/ui';
import { useTranslate } from '../translation';
import { MORE_VIEWS, type MoreView } from '../view/view';
import { ActivityTab } from './activity/ActivityTab';
import { SegmentedControl } from './common/inputs/SegmentedControl';
import { SourcesTab } from './sources/SourcesTab';
import { TimelineTab } from './timeline/TimelineTab';

/** The views that are needed less often, one at a time, each with a line that says what it is for. */
export function MoreTab(props: {
  chosen: MoreView;
  onChange: (chosen: MoreView) => void;
  entity?: string;
  admin: boolean;
}): JSX.Element {
  const { chosen, onChange, entity, admin } = props;
  const t = useTranslate();
  const views: Record<MoreView, JSX.Element> = {
    timeline: <TimelineTab entity={entity} />,
    activity: <ActivityTab entity={entity} />,
    sources: <SourcesTab entity={entity} admin={admin} />,
  };
  return (
    <Flex direction="column" gap="3">
      <Flex align="center" gap="3" style={{ flexWrap: 'wrap' }}>
        <SegmentedControl
          label={t('more.label')}
          values={MORE_VIEWS}
          chosen={chosen}
          labelOf={id => t(`${id}.tab`)}
          onChange={onChange}
        />
        <Text as="p" color="secondary">
          {t(`more.about.${chosen}`)}
        </Text>
      </Flex>
      {views[chosen]}
    </Flex>
  );
}
