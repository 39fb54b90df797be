exposures:
  - name: takings
    type: dashboard
    owner: { name: finance }
    depends_on:
      - ref('revenue')
