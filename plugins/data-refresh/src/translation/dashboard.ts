/** One dashboard's page. */
export const dashboardMessages = {
  page: {
    onlyChecks: 'It only runs checks, so it has no query and keeps no data.',
    firstReport: {
      title: 'No report has arrived yet',
      description: 'Its job reports with a ping key or a report key.',
      askOwner:
        'Its job reports with a ping key or a report key, which an owner can make under Settings.',
      ofProject:
        'Its results come with the artifacts that are posted to the project {{project}}.',
      makeKey: 'Make a key',
    },
    section: {
      checks: 'Checks',
      lineage: 'Lineage',
      diagnosis: 'Diagnosis',
      data: 'Data',
      query: 'Query',
      history: 'History',
      incidents: 'Incidents',
      settings: 'Settings',
    },
    lapse: {
      explanation:
        'Readers keep the data they have. Refreshes resume by themselves once the plan allows.',
      renew: 'Renew',
    },
    facts: {
      tags: 'Tags',
      tier: 'Tier',
      passedTier: '{{tier}}, because of what depends on it',
      runbook: 'Runbook',
      lastRefresh: 'Last refresh',
      moved: 'Moved by all good runs',
      rows_one: '{{count, number}} row, {{size}}',
      rows_other: '{{count, number}} rows, {{size}}',
      lands: 'Data lands in',
      database: "The portal's database",
      runner: 'Runner',
      target: 'Target',
      manual: 'Only when run by hand',
    },
  },
  reason: {
    staleAt: 'Goes stale',
    links: 'Links',
    problems: 'Problems in the definition',
    fixDefinition:
      "Correct the definition in the entity's catalog file. Until then, nothing refreshes.",
    showDetails: 'Show details',
    openRun: 'Open this run in its tool',
    catalog: 'Catalog entity',
    upstream: 'Trouble upstream',
    otherCauses: '{{count, number}} more upstream',
    gone: '{{entityRef}} is no longer monitored. Bring it back, or take it out of dependsOn.',
    unseenCauses: 'You may not see what causes this.',
    readWhileBroken:
      'Its data was read while something upstream was in trouble.',
    otherAffected: '{{count, number}} more',
    affects_one: 'This affects {{count, number}} dashboard downstream:',
    affects_other: 'This affects {{count, number}} dashboards downstream:',
  },
  diagnosis: {
    title: 'Why does this number look wrong?',
    intro: 'Known trouble comes first, and then the usual causes.',
    suspect: 'May explain it',
    clear: 'Nothing found',
    open: 'Open {{title}}',
    openRun: 'Open the run',
    openChecks: 'Open the checks',
    cause: {
      trouble: 'What is known to be wrong?',
      window: 'Is a default filter leaving something out?',
      pending: 'Is newer data still on its way?',
      halted: 'Has anything along the chain been stopped?',
      provenance: 'Where did the data come from?',
    },
    chain: 'Upstream',
    noChain: 'It depends on nothing that you can see.',
    direct: 'Direct',
    depth: '{{count, number}} steps up',
  },
  query: {
    version: 'Version {{version}}, on {{source}}',
    keys: 'Keys: {{keys}}',
    none: 'There is no query to show while the definition is invalid.',
  },
} as const;
