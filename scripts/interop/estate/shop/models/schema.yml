sources:
  - name: raw
    schema: public
    tables:
      - name: sales

models:
  - name: orders
    columns:
      - name: id
        data_tests: [unique]
