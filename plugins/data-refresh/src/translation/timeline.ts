/** The Timeline view. */
export const timelineMessages = {
  timeline: {
    tab: 'Timeline',
    now: 'Now',
    zoom: { label: 'Time shown', day: '24h', sixHours: '6h', hour: '1h' },
    legend: 'Legend',
    other: 'Skipped, cancelled or queued',
    slot: 'Upcoming run',
    slotAt: 'Upcoming run, {{time}}',
    after: 'After {{titles}}',
    afterElsewhere_one: '{{count, number}} on another page',
    afterElsewhere_other: '{{count, number}} on other pages',
    bar_one: '{{status}}, {{time}}',
    bar_other: '{{status}}: {{count, number}} runs, {{time}}',
    tally: '{{status}}: {{count, number}}',
    noRuns: 'No runs',
    next: 'Next run: {{time}}',
    history: 'History of {{title}}. {{summary}}',
  },
} as const;
