import { Link, Text } from '@backstage/ui';
import { RiFocus3Line } from '@remixicon/react';
import type { LineageNode } from 'backstage-plugin-data-refresh-common';
import { titleOf } from '../../format/titles';
import { useTranslate, type Translate } from '../../translation';
import { useView } from '../../view/useView';
import { pageOf } from '../../view/view';
import type { Look } from '../common/status/looks';
import { StatusPill } from '../common/status/StatusPill';
import { VerdictPill } from '../common/status/VerdictPill';

const CAUSE: Look = { tone: 'danger', icon: RiFocus3Line };

export function hasPage(
  node: LineageNode,
): node is LineageNode & { entityRef: string } {
  return node.visibility === 'shown' && node.entityRef !== null;
}

export function nameOf(
  { entityRef, title, visibility }: LineageNode,
  t: Translate,
): string {
  if (entityRef === null) {
    return t(visibility === 'gone' ? 'lineage.gone' : 'lineage.hidden');
  }
  return title === null ? entityRef : titleOf({ entityRef, title });
}

/** What could not be told of a node's reads, in sentences. */
export function gapsOf(
  { untold, unknownTables }: LineageNode,
  t: Translate,
): string[] {
  return unknownTables.length === 0
    ? untold
    : [
        ...untold,
        t('lineage.unknownTables', {
          count: unknownTables.length,
          names: unknownTables.join(', '),
        }),
      ];
}

/** A link to the node's own lineage, if it has a page. */
export function NodeName({
  node,
  short,
}: {
  node: LineageNode;
  /** Leaves the namespace to the tooltip. */ short?: boolean;
}): JSX.Element {
  const t = useTranslate();
  const { linkTo } = useView();
  const name = nameOf(node, t);
  return hasPage(node) ? (
    <Link
      href={linkTo(pageOf(node.entityRef, 'lineage'))}
      title={name}
      weight="bold"
      standalone
    >
      {short ? node.title : name}
    </Link>
  ) : (
    <Text color="secondary">{name}</Text>
  );
}

export function NodePills({ node }: { node: LineageNode }): JSX.Element {
  const t = useTranslate();
  return (
    <>
      {node.verdict && <VerdictPill verdict={node.verdict} />}
      {node.cause && <StatusPill look={CAUSE} label={t('lineage.cause')} />}
    </>
  );
}

/** What a node is, for a `Note`. */
export function describeNode(
  node: LineageNode,
  t: Translate,
): (string | false | null)[] {
  return [
    node.type && t(`type.${node.type}`),
    node.visibility === 'gone' && node.entityRef && t('lineage.gone'),
  ];
}
