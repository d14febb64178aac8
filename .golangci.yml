version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  exclusions:
    presets:
      - std-error-handling
    rules:
      # These leaves show how a tree passes an argument, even if it passes only one.
      - path: (docs/snippets|bench/swarm)/
        linters: [unparam]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
