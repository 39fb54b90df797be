# A system's tab shows the dashboards that it contains: those that name it in
# `spec.system`.
apiVersion: backstage.io/v1alpha1
kind: System
metadata:
  name: web-shop
  title: Web shop
  description: Where customers order coffee
spec:
  owner: sales
---
# A component's tab shows the dashboards that it depends on.
apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: storefront
  title: Storefront
  description: The shop's web site
spec:
  type: website
  lifecycle: production
  owner: sales
  system: web-shop
  dependsOn: [resource:product-range, resource:customer-segments]
---
# Any entity can link to dashboards with the annotation. There is no
# `refund-rates`, and the tab says so.
apiVersion: backstage.io/v1alpha1
kind: Component
metadata:
  name: billing-service
  title: Billing service
  description: Charges for orders and posts them to the ledger
  annotations:
    data-refresh/dashboards: revenue-overview, ledger-totals, refund-rates
spec:
  type: service
  lifecycle: production
  owner: finance
  system: web-shop
