snapshots:
  - name: sales_history
    relation: source('raw', 'sales')
    config:
      unique_key: id
      strategy: check
      check_cols: [status]
