/** Buttons, menus and their confirmations. */
export const actionsMessages = {
  actions: {
    why: 'Why?',
    whyLabel: 'Why: {{title}}',
    more: 'More actions: {{title}}',
    viewQuery: 'View query',
    viewSnapshot: 'View snapshot',
    viewLineage: 'View lineage',
    viewHistory: 'View history',
  },
  runNow: {
    button: 'Run now',
    label: 'Run now: {{title}}',
    question: 'Refresh {{title}} now?',
    explanation:
      'This runs its queries on {{source}}. Readers keep the data they have until the run succeeds.',
    inTool: 'This asks {{source}} to start a refresh.',
    decline: 'Not now',
    queued: 'Refresh of {{title}} queued',
    conflict: 'A refresh is already in progress',
    failed: 'The refresh was not started',
  },
  checkStatus: {
    button: 'Check status',
    failed: 'The status was not checked',
    longOpen: 'This run has been open for more than 12 hours',
    longOpenHint:
      'Use Check status to ask {{source}} whether it is still going.',
  },
  dismiss: {
    button: 'Dismiss failures',
    question: 'Dismiss failures of {{title}}?',
    explanation:
      'What you tick stops counting for its verdict and for the age of its data, until its tool reports it again. This repairs nothing.',
    choices: 'Parts and tests',
    state: {
      failed: '{{name}}: failed',
      skipped: '{{name}}: not built by a failed run',
      late: '{{name}}: left out of the latest runs',
    },
    needsChoice: 'Tick at least one.',
    reason: 'Reason',
    reasonHint: 'Recorded in Activity, with your name.',
    needsReason: 'Give a reason, so that others know why it no longer counts.',
    confirm: 'Dismiss these',
    failed: 'Nothing was dismissed',
  },
  publishAnyway: {
    button: 'Publish anyway',
    question: 'Publish {{title}} anyway?',
    explanation:
      'This runs its queries on {{source}} again, and readers get the result even if a blocking check fails. History records that you waived it. Later runs are checked as usual.',
    failing: 'Readers may get data that fails these checks',
  },
  stateChange: {
    pause: {
      button: 'Pause',
      question: 'Pause {{title}}?',
      explanation:
        'It stops refreshing on schedule until it is resumed. Readers keep the data they have, which goes on ageing.',
    },
    resume: {
      button: 'Resume',
      question: 'Resume {{title}}?',
      explanation: 'It refreshes on its schedule again.',
    },
    archive: {
      button: 'Archive',
      question: 'Archive {{title}}?',
      explanation:
        'It stops refreshing on schedule and never asks for attention. Its history is kept, and it can be unarchived.',
    },
    unarchive: {
      button: 'Unarchive',
      question: 'Unarchive {{title}}?',
      explanation:
        'It refreshes on its schedule again, and alerts when it is in trouble.',
    },
    outside: {
      pause:
        'No refresh is expected or scheduled from here until it is resumed. Its own tool or job is not stopped.',
      resume: 'Refreshes are expected on its schedule again.',
      archive:
        'It never asks for attention. Its history is kept, and its own tool or job is not stopped.',
      unarchive:
        'Refreshes are expected on its schedule again, and it alerts when it is in trouble.',
    },
    failed: 'Nothing was changed',
  },
  cancel: {
    button: 'Cancel',
    label: 'Cancel {{title}} #{{number}}',
    failed: 'The run was not cancelled',
  },
} as const;
