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
      'This runs its queries on {{source}}. Readers see the current data until the run succeeds.',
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
      'Use Check status to ask {{source}} whether the run is still going.',
  },
  dismiss: {
    button: 'Dismiss failures',
    question: 'Dismiss failures of {{title}}?',
    explanation:
      'The parts and tests that you tick no longer affect the verdict or the age of the data, until the tool reports them again. Dismissing a failure does not repair it.',
    choices: 'Parts and tests',
    state: {
      failed: '{{name}}: failed',
      skipped: '{{name}}: not built, because a run failed first',
      late: '{{name}}: left out of the latest runs',
    },
    needsChoice: 'Tick at least one.',
    reason: 'Reason',
    reasonHint: 'Recorded in Activity, with your name.',
    needsReason:
      'Give a reason, so that others know why these failures are dismissed.',
    confirm: 'Dismiss these',
    failed: 'Nothing was dismissed',
  },
  publishAnyway: {
    button: 'Publish anyway',
    question: 'Publish {{title}} anyway?',
    explanation:
      'This runs its queries on {{source}} again, and readers get the result even if a blocking check fails. History records that you waived the blocking checks. Later runs are checked as usual.',
    failing: 'Readers may get data that fails these checks',
  },
  stateChange: {
    pause: {
      button: 'Pause',
      question: 'Pause {{title}}?',
      explanation:
        'Scheduled refreshes stop until someone resumes them. Readers still see the current data, which gets older meanwhile.',
    },
    resume: {
      button: 'Resume',
      question: 'Resume {{title}}?',
      explanation: 'Scheduled refreshes start again.',
    },
    archive: {
      button: 'Archive',
      question: 'Archive {{title}}?',
      explanation:
        'Scheduled refreshes and alerts stop. The history is kept, and you can unarchive it later.',
    },
    unarchive: {
      button: 'Unarchive',
      question: 'Unarchive {{title}}?',
      explanation: 'Scheduled refreshes and alerts start again.',
    },
    outside: {
      pause:
        'The portal stops expecting and starting refreshes until someone resumes them. This does not stop the tool or job that runs them.',
      resume: 'The portal expects refreshes on schedule again.',
      archive:
        'Alerts stop, and the history is kept. This does not stop the tool or job that runs the refreshes.',
      unarchive:
        'The portal expects refreshes on schedule again, and alerts start again.',
    },
    failed: 'Nothing was changed',
  },
  cancel: {
    button: 'Cancel',
    label: 'Cancel {{title}} #{{number}}',
    failed: 'The run was not cancelled',
  },
} as const;
