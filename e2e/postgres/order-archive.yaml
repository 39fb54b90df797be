# A run of several streams that takes minutes: it sleeps between batches of rows.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: order-archive
  title: Order archive
spec:
  type: dashboard
  owner: sales
  refresh:
    source: test-warehouse
    schedule: manual
    datasets:
      - name: customers
        sql: select n as customer_id from generate_series(1, 12000) n
      - name: orders
        sql: |
          select batch * 2000 + generate_series(1, 2000) as order_id
          from generate_series(0, 900) batch
          where pg_sleep(0.2 + batch * 0) is not null
      - name: refunds
        sql: select n as order_id from generate_series(1, 500) n
