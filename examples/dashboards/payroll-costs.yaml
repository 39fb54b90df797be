# The guest has no role here, so sees the verdict and the history but cannot
# read the data or run it. Its check warns, and the offending rows are withheld.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: payroll-costs
  title: Payroll costs
  description: Headcount and pay by team
  links:
    - url: https://bi.example.com/payroll-costs
      title: Open dashboard
spec:
  type: dashboard
  owner: people
  refresh:
    source: shop
    schedule: { every: 5m }
    operators: [group:platform]
    datasets:
      - name: main
        sql: |
          select team, max(headcount) as headcount, sum(cost) as cost
          from payroll
          group by team
          order by team
        keys: [team, cost]
    checks:
      - name: Teams stay within budget
        severity: warn
        dataset: main
        sql: select team, cost from main where cost > 300000
