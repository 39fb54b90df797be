sources:
  - name: raw
    schema: public
    tables:
      - name: sales
        config:
          loaded_at_field: loaded_at
          freshness:
            error_after: { count: 1, period: day }

models:
  - name: orders
    columns:
      - name: id
        data_tests: [unique]
      - name: status
        data_tests:
          - accepted_values:
              arguments:
                values: [paid]
