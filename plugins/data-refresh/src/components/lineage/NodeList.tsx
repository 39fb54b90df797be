import { Text } from '@backstage/ui';
import type { LineageNode } from 'backstage-plugin-data-refresh-common';
import { useState } from 'react';
import { useTranslate } from '../../translation';
import { Note } from '../common/layout/Note';
import { Toolbar } from '../common/layout/Toolbar';
import { DividedList } from '../common/lists/DividedList';
import { Pager } from '../common/lists/Pager';
import { DataAge } from '../common/status/Freshness';
import { describeNode, gapsOf, NodeName, NodePills } from './NodeParts';

const PAGE_SIZE = 10;

function Row({ node }: { node: LineageNode }): JSX.Element {
  const t = useTranslate();
  return (
    <li>
      <Toolbar>
        <NodeName node={node} />
        <NodePills node={node} />
        <Note>
          {describeNode(node, t)}
          {t(`lineage.side.${node.side}`, { count: node.depth })}
          {node.lastSuccessAt && <DataAge dashboard={node} />}
        </Note>
      </Toolbar>
      {gapsOf(node, t).map(gap => (
        <Text key={gap} as="p" variant="body-small">
          {gap}
        </Text>
      ))}
    </li>
  );
}

/** Every node in words: the causes, then those whose reads are not all known, and then the nearest. */
export function NodeList({ nodes }: { nodes: LineageNode[] }): JSX.Element {
  const t = useTranslate();
  const [wanted, setPage] = useState(0);
  const last = Math.ceil(nodes.length / PAGE_SIZE) - 1;
  const page = Math.min(wanted, last);
  const hasGaps = (node: LineageNode): number =>
    Math.sign(node.untold.length + node.unknownTables.length);
  const sorted = [...nodes].sort(
    (a, b) =>
      Number(b.cause) - Number(a.cause) ||
      hasGaps(b) - hasGaps(a) ||
      a.depth - b.depth,
  );
  return (
    <>
      <DividedList label={t('lineage.list')}>
        {sorted.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map(node => (
          <Row key={node.id} node={node} />
        ))}
      </DividedList>
      {last > 0 && (
        <Pager
          pageSize={PAGE_SIZE}
          page={page}
          total={nodes.length}
          hasNext={page < last}
          onPrevious={() => setPage(page - 1)}
          onNext={() => setPage(page + 1)}
        />
      )}
    </>
  );
}
