# The token that the start scripts write. With no access restrictions, it may do
# whatever an admin may.
backend:
  auth:
    externalAccess:
      - type: static
        options:
          subject: example-portal
          token:
            $file: ${DATA_DIR:-../.data}/token
