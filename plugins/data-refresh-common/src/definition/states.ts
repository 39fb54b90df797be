export const DASHBOARD_STATES = ['active', 'paused', 'archived'] as const;

export type DashboardState = (typeof DASHBOARD_STATES)[number];
