/** Choosing, paging and comparing snapshots. */
export const dataMessages = {
  viewer: {
    snapshot: 'Snapshot',
    option: '#{{number}} · {{time}}',
    older: 'Look further back',
    listFailed: 'The other snapshots could not be listed.',
    page: 'Page',
    pages: 'of {{count, number}}',
    pastEnd: 'This dataset has no such page.',
  },
  dataUrl: {
    button: 'URL',
    title: 'URL of the latest good data',
    explanation:
      'It always gives the last run that succeeded. Send a Backstage token, or a data key from Settings, as the bearer token.',
    format: 'Format',
    copy: 'Copy URL',
  },
  compare: {
    with: 'Compare with',
    none: 'No comparison',
    title: 'From run #{{from}} to run #{{to}}',
    same: 'These runs have the same columns and rows.',
    key: 'Rows are matched by {{columns}}.',
    noKey:
      'No grain check gives a key, so a changed row shows as one removed and one added.',
    column: {
      added: 'Columns added',
      removed: 'Columns removed',
      retyped: 'Columns of another type',
    },
    onShared: 'Rows are compared on the columns that both runs have.',
    changed_one: '{{count, number}} row changed',
    changed_other: '{{count, number}} rows changed',
    added_one: '{{count, number}} row added',
    added_other: '{{count, number}} rows added',
    removed_one: '{{count, number}} row removed',
    removed_other: '{{count, number}} rows removed',
    first: 'The first {{count, number}}',
  },
} as const;
