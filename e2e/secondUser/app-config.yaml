# Laid over the example portal for a second auth backend, whose guest is someone else.
backend:
  listen:
    port: ${SIGN_IN_PORT}

auth:
  providers:
    guest:
      userEntityRef: user:default/night-shift
      ownershipEntityRefs: [user:default/night-shift, group:default/depot]
