apiVersion: backstage.io/v1alpha1
kind: Location
metadata:
  name: acme-coffee
  description: Everything in the example company
spec:
  targets:
    - ./org.yaml
    - ./software.yaml
    - ./dashboards/*.yaml
