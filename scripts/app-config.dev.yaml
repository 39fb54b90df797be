# With hot reload, the app has a server of its own beside the backend.
app:
  baseUrl: http://localhost:${APP_PORT:-3000}

backend:
  cors:
    origin: http://localhost:${APP_PORT:-3000}
    credentials: true
