apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: backstage-plugin-data-refresh
  title: Data Refresh
  description: A Backstage plugin that says, for every dashboard, whether its numbers can be trusted now
  annotations:
    backstage.io/techdocs-ref: dir:.
  tags: [backstage-plugin, typescript]
spec:
  type: library
  lifecycle: experimental
  owner: platform
