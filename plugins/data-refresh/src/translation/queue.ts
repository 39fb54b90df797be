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
      'An incident opens when something needs attention, and closes when the problem is over.',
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
      'Only owners and operators can acknowledge this incident, assign it or add notes.',
  },
  respond: {
    failed: 'Nothing was changed',
    assign: 'Assign',
    several_one: '{{title}}',
    several_other: '{{count, number}} incidents',
    assignQuestion: 'Assign {{what}}?',
    assignExplanation:
      'The assignee gets a notification. Reminders and escalation go on until someone acknowledges.',

    runQuestion: 'Run now for {{what}}?',
    runExplanation:
      'This starts a refresh for each incident: the portal runs the queries, or asks the tool that runs them.',
    done: {
      acknowledge: 'Acknowledged {{what}}',
      assign: 'Assigned {{what}}',
      mute: 'Muted alerts for {{what}}',
      run: 'Queued a refresh for {{what}}',
    },
    refused_one: 'That could not be done for {{count, number}} incident',
    refused_other: 'That could not be done for {{count, number}} incidents',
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
      'Until the incident closes, the note also appears on the status page of this dashboard and of every dashboard it affects. Those pages need no sign-in.',
    isForReaders: 'For readers',
    add: 'Add note',
    failed: 'The note was not added',
    remove: 'Remove',
    removeQuestion: 'Remove this note?',
    removeFailed: 'The note was not removed',
  },
} as const;
