import { ButtonIcon } from '@backstage/ui';
import {
  RiFullscreenLine,
  RiZoomInLine,
  RiZoomOutLine,
} from '@remixicon/react';
import {
  MarkerType,
  Panel,
  Position,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
  type Edge,
} from '@xyflow/react';
import '@xyflow/react/dist/base.css';
import { useMemo, type FocusEvent, type KeyboardEvent } from 'react';
import { useTranslate } from '../../translation';
import type { Excerpt } from './excerptOf';
import { GraphNode, type FlowNode } from './GraphNode';
import { layOut, neighbourOf, NODE_SIZE, type Point } from './layOut';
import styles from './Lineage.module.css';
import { hasPage, nameOf } from './NodeParts';

const NODE_TYPES = { lineage: GraphNode };
const LEGIBLE_ZOOM = 0.65;
const FIT = { maxZoom: 1, padding: 0.05 };
const ARROW = {
  type: MarkerType.ArrowClosed,
  color: 'var(--bui-fg-secondary)',
};

// With these given, edges need not wait for their nodes to be measured after each poll.
const HANDLES: FlowNode['handles'] = [
  { type: 'target', position: Position.Left, x: 0, y: NODE_SIZE.height / 2 },
  {
    type: 'source',
    position: Position.Right,
    x: NODE_SIZE.width,
    y: NODE_SIZE.height / 2,
  },
];

function Zoom(): JSX.Element {
  const t = useTranslate();
  const flow = useReactFlow();
  return (
    <Panel position="top-right" className={styles.zoom}>
      <ButtonIcon
        variant="secondary"
        icon={<RiZoomInLine />}
        aria-label={t('lineage.zoomIn')}
        onPress={() => flow.zoomIn()}
      />
      <ButtonIcon
        variant="secondary"
        icon={<RiZoomOutLine />}
        aria-label={t('lineage.zoomOut')}
        onPress={() => flow.zoomOut()}
      />
      <ButtonIcon
        variant="secondary"
        icon={<RiFullscreenLine />}
        aria-label={t('lineage.fit')}
        onPress={() => flow.fitView(FIT)}
      />
    </Panel>
  );
}

function idAround(target: EventTarget): string {
  return (
    (target as Element).closest('[data-id]')?.getAttribute('data-id') ?? ''
  );
}

function Canvas({ excerpt }: { excerpt: Excerpt }): JSX.Element {
  const t = useTranslate();
  const flow = useReactFlow();
  // eslint-disable-next-line react-hooks/exhaustive-deps -- a change of shape makes a new Canvas
  const places = useMemo(() => layOut(excerpt), []);
  const placeOf = (id: string): Point => places.get(id)!;

  const nodes = excerpt.nodes
    .map((node): FlowNode => {
      const { x, y } = placeOf(node.id);
      return {
        id: node.id,
        type: 'lineage',
        data: node,
        position: { x, y },
        origin: [0.5, 0.5],
        handles: HANDLES,
        ...NODE_SIZE,
      };
    })
    // The order in which Tab and a screen reader come to them.
    .sort((a, b) => a.position.x - b.position.x || a.position.y - b.position.y);
  const names = new Map(excerpt.nodes.map(node => [node.id, nameOf(node, t)]));
  const edges = excerpt.edges.map(({ from, to, direct }): Edge => ({
    id: `${from} ${to}`,
    source: from,
    target: to,
    markerEnd: ARROW,
    className: direct ? undefined : styles.indirect,
    ariaLabel: t(direct ? 'lineage.feeds' : 'lineage.feedsIndirectly', {
      from: names.get(from)!,
      to: names.get(to)!,
    }),
  }));

  function centre({ x, y }: Point): void {
    flow.setCenter(x, y, { zoom: Math.max(flow.getZoom(), LEGIBLE_ZOOM) });
  }

  /** Shows the most that stays legible: everything, the subject with what is sought, or that alone. */
  async function open(): Promise<void> {
    for (const shown of [nodes, [excerpt.nodes[0], { id: excerpt.sought }]]) {
      await flow.fitView({
        ...FIT,
        nodes: shown,
        maxZoom: shown === nodes ? 1 : LEGIBLE_ZOOM,
      });
      if (flow.getZoom() >= LEGIBLE_ZOOM) {
        return;
      }
    }
    centre(placeOf(excerpt.sought));
  }

  function followFocus({ target }: FocusEvent): void {
    const place = places.get(idAround(target));
    // A node that moved under the pointer would lose its click.
    if (place && target.matches(':focus-visible')) {
      centre(place);
    }
  }

  function moveFocus(event: KeyboardEvent): void {
    const from = places.get(idAround(event.target));
    const linked = excerpt.nodes
      .filter(hasPage)
      .map(({ id }): [string, Point] => [id, placeOf(id)]);
    const next =
      from &&
      !event.altKey &&
      !event.metaKey &&
      neighbourOf(from, event.key, linked);
    if (next) {
      event.preventDefault();
      [...event.currentTarget.querySelectorAll('a')]
        .find(link => idAround(link) === next)
        ?.focus({ preventScroll: true });
    }
  }

  return (
    <ReactFlow
      aria-label={t('lineage.graph')}
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      minZoom={0.1}
      nodesDraggable={false}
      nodesConnectable={false}
      nodesFocusable={false}
      edgesFocusable={false}
      elementsSelectable={false}
      disableKeyboardA11y
      panActivationKeyCode={null}
      zoomOnScroll={false}
      preventScrolling={false}
      onInit={open}
      onFocus={followFocus}
      onKeyDown={moveFocus}
    >
      <Zoom />
    </ReactFlow>
  );
}

/** The picture. A poll that changes only verdicts leaves it where the reader has moved it. */
export function Graph({ excerpt }: { excerpt: Excerpt }): JSX.Element {
  const shape = JSON.stringify([
    excerpt.nodes.map(({ id }) => id),
    excerpt.edges,
    excerpt.sought,
  ]);
  return (
    <ReactFlowProvider key={shape}>
      <Canvas excerpt={excerpt} />
    </ReactFlowProvider>
  );
}
