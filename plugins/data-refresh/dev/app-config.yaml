# The dev apps have no data of their own. They show what the example portal's
# backend serves, and that backend reads this file too, to let them in.
app:
  title: Data Refresh on the example portal's data
  baseUrl: http://localhost:${APP_PORT:-3000}
  extensions:
    - app-root-element:data-refresh/banner
    - page:home:
        config:
          path: /

backend:
  baseUrl: http://localhost:${PORT:-7007}
  cors:
    origin: http://localhost:${APP_PORT:-3000}
    credentials: true
