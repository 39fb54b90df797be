/** The Lineage section. */
export const lineageMessages = {
  lineage: {
    none: 'Nothing is known upstream or downstream. Lineage comes from dependsOn, from projects, and from the tables that queries name.',
    graph: 'Lineage graph',
    list: 'Upstream and downstream',
    counts: '{{upstream, number}} upstream, {{downstream, number}} downstream',
    found: '{{count, number}} found',
    drawn: '{{count, number}} drawn, and the rest listed below',
    drawMore: 'Draw more',
    drawFewer: 'Draw fewer',
    hint: 'Data flows from left to right. Drag to move, or use Tab and the arrow keys',
    dashed: 'A dashed line skips steps',
    zoomIn: 'Zoom in',
    zoomOut: 'Zoom out',
    fit: 'Show the whole picture',
    feeds: '{{from}} feeds {{to}}',
    feedsIndirectly: '{{from}} feeds {{to}} through others',
    cause: 'Cause',
    hidden: 'Hidden from you',
    gone: 'Left the catalog',
    more: '+{{count, number}} more linked',
    side: {
      self: 'This one',
      upstream_one: '{{count, number}} step upstream',
      upstream_other: '{{count, number}} steps upstream',
      downstream_one: '{{count, number}} step downstream',
      downstream_other: '{{count, number}} steps downstream',
    },
    incomplete: 'Incomplete',
    gaps: 'The upstream lineage is incomplete',
    unknownTables_one:
      'It reads {{names}}, which Data Refresh does not monitor.',
    unknownTables_other:
      'It reads {{count, number}} tables that Data Refresh does not monitor: {{names}}.',
  },
} as const;
