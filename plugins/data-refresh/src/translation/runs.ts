/** Runs, their history, and why they fail. */
export const runsMessages = {
  history: {
    tab: 'History',
    filter: 'Status',
    all: 'All',
    succeeded: 'Succeeded',
    failed: 'Failed',
    running: 'Running',
    none: 'No runs to show.',
    run: 'Run',
    number: '#{{number}}',
    status: 'Status',
    trigger: 'Trigger',
    started: 'Started',
    ended: 'Ended',
    duration: 'Duration',
    rows: 'Rows',
    change: 'Change',
    rate: 'Rate',
    size: 'Size',
    ranOn: 'on {{runner}}',
    noChange: 'No change',
    waived: 'Blocking checks waived',
    waivedBy: 'Blocking checks waived by {{user}}',
    attempts: '{{count}} attempts',
    warnings_one: '{{count}} warning',
    warnings_other: '{{count}} warnings',
    view: 'View',
    viewLabel: 'View the snapshot of {{title}} #{{number}}',
    ratio_one: '{{succeeded}} of {{count}} run succeeded',
    ratio_other: '{{succeeded}} of the last {{count}} runs succeeded',
    noRatio: 'No finished runs yet',
    dots: 'The latest runs, oldest first',
    dot: '#{{number}}: {{status}}',
  },
  run: {
    rate: '{{rows}}/s',
    stopping: 'Stopping',
    cost: {
      bytesScanned: '{{amount}} scanned',
      bytesBilled: '{{amount}} billed',
      computeMs: '{{amount}} of compute',
      label: 'Cost',
      all: 'Cost: {{parts}}',
    },
    status: {
      queued: 'Queued',
      running: 'Running',
      succeeded: 'Succeeded',
      failed: 'Failed',
      cancelled: 'Cancelled',
      skipped: 'Skipped',
    },
    stage: {
      queued: 'Queued',
      launching: 'Launching',
      connecting: 'Connecting',
      reading: 'Reading',
      checking: 'Checking',
      publishing: 'Publishing',
    },
    trigger: {
      scheduled: 'Scheduled',
      retry: 'Retry',
      on_demand: 'On demand',
      api: 'API',
      external: 'In its tool',
    },
    waitingFor: {
      runner: 'Waiting for a free runner',
      source: 'Waiting for other runs on {{source}}',
      gateway: 'Waiting for the gateway of {{source}}',
    },
  },
  failure: {
    unknown: 'The refresh failed.',
    sources: 'See the state of the sources',
    lostOutside:
      'The tool or job never reported the end of this run. Look there to see what happened.',
    remedy: {
      connection_auth:
        "Ask a portal admin to check the source's user and password in app-config. They may have expired or been rotated.",
      connection_unreachable:
        'Check that the source is up and that the portal can reach it over the network.',
      connection_timeout:
        'Check the load on the source, and that the portal can reach it over the network.',
      run_timeout:
        'Check whether the query waits for a lock or a busy source. If the query is simply slow, make it read less or raise its timeout.',
      disk_full:
        'Aggregate or filter in the query so that it returns less, or ask a portal admin to free some space.',
      ssl_failed:
        "Ask a portal admin to check the source's ssl settings, and that its certificate is valid and trusted.",
      connection_removed:
        'Ask a portal admin to restore the source in app-config, or point the definition at another one.',
      schema_drift:
        'Update the query to match the source, or restore the table, column or file that it names.',
      query_error:
        "Correct the query, or ask for the source's user to be given access to the tables that the query reads.",
      keys_missing:
        "Add the missing columns to the query, or remove them from the dataset's keys.",
      check_blocked:
        'Find the offending rows under Checks, and correct the query or the source. If the change is real, an owner can publish anyway.',
      guard_refused:
        'Read only the tables that the source declares. A portal admin can declare more in app-config.',
      too_large:
        'Aggregate or filter in the query so that it returns less, or ask a portal admin to raise the limit.',
      lost: 'Run it again. If this keeps happening, ask a portal admin why the backend is restarting.',
      runner_unavailable:
        'Ask a portal admin to start the gateway that reaches this source.',
      external:
        'Look for the cause in the tool or job that runs this refresh, and run it again there.',
      plan_lapsed:
        'Nothing is broken. Refreshes resume by themselves once the plan is renewed.',
      internal_error:
        "Run it again. If this keeps happening, ask a portal admin to look in the backend's log.",
      missed:
        'The backend was not running when this refresh was due. Use Run now if the next refresh is too far off.',
    },
  },
} as const;
