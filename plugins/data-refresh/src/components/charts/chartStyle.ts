export const AXIS = {
  axisLine: false,
  tickLine: false,
  tick: { fill: 'var(--bui-fg-secondary)' },
};

export const GRID = { vertical: false, stroke: 'var(--bui-border-1)' };

export const TOOLTIP = {
  separator: ': ',
  isAnimationActive: false,
  itemStyle: { color: 'var(--bui-fg-primary)' },
  contentStyle: {
    background: 'var(--bui-bg-app)',
    borderColor: 'var(--bui-border-2)',
    borderRadius: 'var(--bui-radius-2)',
  },
};
