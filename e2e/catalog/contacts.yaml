# Two datasets, with values that are awkward in a grid, a spreadsheet and a shell.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: contacts
  title: Contacts
spec:
  type: dashboard
  owner: sales
  refresh:
    source: shop
    schedule: manual
    datasets:
      - name: people
        sql: |
          select
            n as id,
            if(n = 4321, 'O''Brien & $HOME', 'Person ' || n) as name,
            '+351 912 345 ' || n as phone,
            if(n = 0, repeat('Long text. ', 500), null) as note
          from range(5000) as numbers(n)
      - name: régions
        sql: |
          select n as id, repeat('x', 659) || cast(now() as varchar) as seen
          from range(150) as numbers(n)
    checks:
      - name: One row per region
        dataset: régions
        grain: [id]
