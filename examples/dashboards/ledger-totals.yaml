# Values are exact from the file to the screen and the download. JavaScript's
# numbers would round both 9223372036854775805 and 12345678901234567.89.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: ledger-totals
  title: Ledger totals
  description: The balance and latest entry of each ledger account
  links:
    - url: https://bi.example.com/ledger-totals
      title: Open dashboard
spec:
  type: dashboard
  owner: finance
  refresh:
    source: shop
    schedule: { every: 5m }
    datasets:
      - name: main
        sql: |
          select account,
                 max(entry_id) as last_entry_id,
                 sum(amount) as balance
          from ledger
          group by account
          order by account
        keys: [account, last_entry_id, balance]
    checks:
      - name: Cash has a balance
        dataset: main
        exists: select 1 from main where account = 'cash' and balance > 0
        covers: [main.balance]
      # On the source and on its own schedule, so it runs between refreshes too.
      - name: No entry is posted twice
        table: ledger
        grain: [entry_id]
        schedule: { every: 2m }
