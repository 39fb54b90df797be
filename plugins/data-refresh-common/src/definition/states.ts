export const DASHBOARD_STATES = ['active', 'paused', 'archived'] as const;

export type DashboardState = (typeof DASHBOARD_STATES)[number];

/** What makes data late: its own schedule, the lateness of what it reads, or nothing. */
export const DEADLINES = ['schedule', 'upstream', 'none'] as const;

export type Deadline = (typeof DEADLINES)[number];
