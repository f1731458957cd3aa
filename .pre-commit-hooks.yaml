- id: rocvet-scan
  name: rocvet scan
  description: Find what will break on an AMD GPU, with the rocvet that is on PATH.
  language: system
  entry: rocvet scan --skip-unknown
  types: [text]
  # CI runs on the project's own machines, so a scan of the whole tree leaves it out too.
  exclude: &ci (^|/)\.(github|circleci|buildkite)/
  # Each run reads the rest of the project, and has threads of its own.
  require_serial: true

- id: rocvet-scan-build
  name: rocvet scan
  description: The same with a rocvet that pre-commit builds, which takes a JDK 25 and Maven.
  language: python
  entry: rocvet scan --skip-unknown
  types: [text]
  exclude: *ci
  require_serial: true
