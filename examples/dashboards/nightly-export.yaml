# Refreshes elsewhere. Make a ping key under its Settings, and call that URL.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: nightly-export
  title: Nightly export
  description: A cron job that sends the day's orders to the carrier
spec:
  type: dashboard
  owner: operations
  refresh:
    source: push
    schedule: { every: 24h }
    grace: 1h
