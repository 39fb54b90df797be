/** The Activity view. */
export const activityMessages = {
  activity: {
    tab: 'Activity',
    totals: '{{rows}} rows and {{size}} moved by all successful runs',
    none: 'Nothing has happened yet.',
    noMatch: 'No activity matches these filters.',
    portal: 'This portal',
    removed: '{{title}} (removed)',
    by: 'by {{actor}}',
    filter: { kind: 'Kind', status: 'Status', period: 'Time' },
    kind: {
      dashboard: 'Definition',
      settings: 'Settings',
      run: 'Run',
      export: 'Export',
      key: 'Key',
      incident: 'Incident',
      alert: 'Alert',
      plan: 'Plan',
    },
    period: {
      all: 'Any time',
      hour: 'Last hour',
      day: 'Last 24 hours',
      week: 'Last 7 days',
      month: 'Last 30 days',
    },
  },
} as const;
