import { Flex } from '@backstage/ui';
import { Handle, Position, type Node, type NodeProps } from '@xyflow/react';
import { useTranslate } from '../../translation';
import { Note } from '../common/layout/Note';
import type { Excerpt } from './excerptOf';
import styles from './Lineage.module.css';
import { describeNode, gapsOf, NodeName, NodePills } from './NodeParts';

export type FlowNode = Node<Excerpt['nodes'][number]>;

export function GraphNode({ data: node }: NodeProps<FlowNode>): JSX.Element {
  const t = useTranslate();
  return (
    <div
      className={styles.node}
      data-side={node.side}
      data-cause={node.cause}
      data-visibility={node.visibility}
    >
      <Handle type="target" position={Position.Left} isConnectable={false} />
      <NodeName node={node} short />
      <Note>
        {describeNode(node, t)}
        {gapsOf(node, t).length > 0 && t('lineage.incomplete')}
        {node.side === 'self' && t('lineage.side.self')}
        {node.more > 0 && t('lineage.more', { count: node.more })}
      </Note>
      <Flex gap="1">
        <NodePills node={node} />
      </Flex>
      <Handle type="source" position={Position.Right} isConnectable={false} />
    </div>
  );
}
