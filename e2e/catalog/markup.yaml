# Everything that a user writes here holds HTML. Its runs differ in one value.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: markup
  title: <img src=x id=title>
spec:
  type: dashboard
  owner: sales
  refresh:
    source: shop
    schedule: manual
    datasets:
      - name: main
        sql: |
          select 1 as id, '<img src=x id=cell>' as "<img src=x id=column>"
          union all
          select 2, cast(now() as varchar)
          order by id
    checks:
      - name: One row per id
        dataset: main
        grain: [id]
      - name: <img src=x id=check>
        severity: warn
        dataset: main
        sql: select "<img src=x id=message>" from main
