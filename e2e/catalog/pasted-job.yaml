# Takes the reports of the commands that Settings offers.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: pasted-job
  title: Pasted job
spec:
  type: dashboard
  owner: sales
  refresh:
    source: push
    schedule: { every: 24h }
