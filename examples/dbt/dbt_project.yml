name: roastery
profile: roastery
flags:
  send_anonymous_usage_stats: false
models:
  +materialized: table
