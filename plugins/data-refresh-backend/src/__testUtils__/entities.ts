export const LOCATION = 'url:https://git.example.com/acme/analytics/a.yaml';

export const sql = (text, keys?) => ({
  datasets: [{ name: 'main', sql: text, keys }],
});

export const BROKEN = sql('select no_such_column');

export function dashboardEntity(name, refresh, options = {}) {
  const {
    owner = 'finance',
    location = LOCATION,
    metadata,
    dependsOn = [],
  } = options;
  return {
    apiVersion: 'backstage.io/v1alpha1',
    kind: 'Resource',
    metadata: {
      name,
      namespace: 'default',
      annotations: { 'backstage.io/managed-by-location': location },
      ...metadata,
    },
    spec: {
      type: 'dashboard',
      owner,
      dependsOn: dependsOn.map(each => `resource:${each}`),
      refresh: { source: 'files', ...sql('select 1 as n'), ...refresh },
    },
    relations: [
      { type: 'ownedBy', targetRef: `group:default/${owner}` },
      ...dependsOn.map(each => ({
        type: 'dependsOn',
        targetRef: `resource:default/${each}`,
      })),
    ],
  };
}
