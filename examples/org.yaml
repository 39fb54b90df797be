# The guest is in three teams, and so owns their dashboards.
apiVersion: backstage.io/v1alpha1
kind: User
metadata:
  name: guest
spec:
  profile:
    displayName: Guest
  memberOf: [finance, operations, sales]
---
# The admins' notices need someone to reach.
apiVersion: backstage.io/v1alpha1
kind: User
metadata:
  name: portal-admin
spec:
  profile:
    displayName: Portal admin
  memberOf: [platform]
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata:
  name: finance
  title: Finance
  description: Keeps the books and reports to the board
spec:
  type: team
  children: []
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata:
  name: operations
  title: Operations
  description: Roasts, stocks and delivers the coffee
spec:
  type: team
  children: []
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata:
  name: sales
  title: Sales
  description: Runs the web shop and the wholesale accounts
spec:
  type: team
  children: []
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata:
  name: marketing
  title: Marketing
  description: Plans campaigns and measures them
spec:
  type: team
  children: []
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata:
  name: people
  title: People
  description: Looks after hiring and pay
spec:
  type: team
  children: []
---
apiVersion: backstage.io/v1alpha1
kind: Group
metadata:
  name: platform
  title: Platform
  description: Runs this portal, and administers Data Refresh
spec:
  type: team
  children: []
