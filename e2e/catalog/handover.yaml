# Two dashboards that fail at once. The guest operates them, and a second user is
# in the team that owns them. Tier 3 keeps them out of the other tests' way.
apiVersion: backstage.io/v1alpha1
kind: Group
metadata:
  name: depot
  title: Depot
spec:
  type: team
  children: []
---
apiVersion: backstage.io/v1alpha1
kind: User
metadata:
  name: night-shift
spec:
  profile:
    displayName: Night shift
  memberOf: [depot]
---
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: depot-arrivals
  title: Depot arrivals
spec:
  type: dashboard
  owner: depot
  refresh:
    source: shop
    tier: 3
    operators: ['user:guest']
    schedule: { every: 1h }
    alerts: { after: 1 }
    datasets:
      - name: main
        sql: select arrived_at from orders
---
apiVersion: backstage.io/v1alpha1
kind: Resource
metadata:
  name: depot-returns
  title: Depot returns
spec:
  type: dashboard
  owner: depot
  refresh:
    source: shop
    tier: 3
    operators: ['user:guest']
    schedule: { every: 1h }
    alerts: { after: 1 }
    datasets:
      - name: main
        sql: select returned_at from orders
