# Another team's dashboard on a cron schedule. As one of its `readers`, the
# guest may see the data but not run it.
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: campaign-results
  title: Campaign results
  description: Spend and sign-ups by marketing channel
  links:
    - url: https://bi.example.com/campaign-results
      title: Open dashboard
spec:
  type: dashboard
  owner: marketing
  refresh:
    source: shop
    schedule: { cron: '* * * * *', timezone: America/New_York }
    readers: [user:guest]
    datasets:
      - name: main
        sql: |
          select channel, sum(spend) as spend, sum(sign_ups) as sign_ups
          from campaigns
          group by channel
          order by channel
        keys: [channel, spend, sign_ups]
    checks:
      - name: Cost of a sign-up
        dataset: main
        threshold: { sql: select sum(spend) / sum(sign_ups) from main, max: 50 }
        covers: [main.spend, main.sign_ups]
