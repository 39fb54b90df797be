# Paused until its test has started the server that it reads.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: bin-counts
  title: Bin counts
spec:
  type: dashboard
  owner: sales
  refresh:
    source: stockroom
    state: paused
    schedule: { every: 10s }
    alerts: { after: 1 }
    datasets:
      - name: main
        sql: select n as item_id from generate_series(1, 20) n
