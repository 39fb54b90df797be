app:
  extensions:
    - page:home:
        config:
          path: /
    # Naming an extension here puts it ahead of its siblings.
    - entity-card:data-refresh
    - home-page-widget:data-refresh
    - home-page-widget:home/starred-entities
    - home-page-widget:home/toolkit: false
    - home-page-widget:home/random-joke: false
    - home-page-widget:home/most-visited: false
    - home-page-widget:home/recently-visited: false
    - home-page-widget:home/world-clock: false
    - home-page-widget:notifications/unread-notifications: false
