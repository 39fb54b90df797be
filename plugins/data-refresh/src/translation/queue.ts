/** The Incidents tab: the queue, and one incident's timeline. */
export const queueMessages = {
  incidents: {
    tab: 'Incidents',
    state: { label: 'State', open: 'Open', closed: 'Closed' },
    tier: 'Tier',
    answer: {
      label: 'Response',
      any: 'Any response',
      no: 'Not acknowledged',
      yes: 'Acknowledged',
    },
    assignee: {
      label: 'Assignee',
      any: 'Any assignee',
      me: 'Me',
      nobody: 'Nobody',
      none: 'Unassigned',
      is: 'Assigned to {{user}}',
    },
    none: { open: 'No open incidents', closed: 'No closed incidents' },
    noneDescription:
      'An incident opens when something needs attention, and closes when that ends.',
    noMatch: 'No incident matches these filters.',
    select: 'Select {{title}}',
    selectAll: 'Select all',
    selected: '{{count, number}} selected',
    closed: 'Closed {{age}}',
    escalated: 'Escalated',
    lastNote: '{{user}}: {{text}}',
    notes_one: '{{count, number}} note',
    notes_other: '{{count, number}} notes',
    details: 'Timeline and notes',
    back: 'All incidents',
    cannotAct:
      'Only its owners and operators can acknowledge, assign or write notes.',
  },
  respond: {
    failed: 'Nothing was changed',
    assign: 'Assign',
    several_one: '{{title}}',
    several_other: '{{count, number}} incidents',
    assignQuestion: 'Assign {{what}}?',
    assignExplanation:
      'The assignee is told. Reminders and escalation go on until someone acknowledges.',

    runQuestion: 'Run now for {{what}}?',
    runExplanation:
      'This starts a refresh of each, on its source or in the tool that runs it.',
    done: {
      acknowledge: 'Acknowledged {{what}}',
      assign: 'Assigned {{what}}',
      mute: 'Muted alerts for {{what}}',
      run: 'Queued a refresh for {{what}}',
    },
    refused_one: '{{count, number}} incident was refused',
    refused_other: '{{count, number}} incidents were refused',
    refusal: '{{title}}: {{reason}}',
    dismiss: 'Dismiss',
  },
  note: {
    timeline: 'Timeline',
    label: 'Add a note',
    hint: 'Plain text, up to {{limit, number}} characters. Everyone who can see the dashboard can read it.',
    tooLong_one: 'The note is {{count, number}} character too long.',
    tooLong_other: 'The note is {{count, number}} characters too long.',
    forReaders: 'Show to readers',
    forReadersHint:
      'A note marked for readers is shown on the public page for readers of this dashboard, and of those that it affects, until the incident closes. That page needs no sign-in.',
    isForReaders: 'For readers',
    add: 'Add note',
    failed: 'The note was not added',
    remove: 'Remove',
    removeQuestion: 'Remove this note?',
    removeFailed: 'The note was not removed',
  },
} as const;
