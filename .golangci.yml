version: "2"

run:
  timeout: 10m
  allow-parallel-runners: true

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - copyloopvar
    - durationcheck
    - errorlint
    - exptostd
    - gocheckcompilerdirectives
    - gocritic
    - gocyclo
    - intrange
    - misspell
    - modernize
    - nilnesserr
    - nolintlint
    - predeclared
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    errcheck:
      check-type-assertions: true
    gocyclo:
      min-complexity: 22
    govet:
      enable: [nilness, unusedwrite]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      # Nobody is left to hear of a failed clean-up, or of a failed write to the terminal.
      - linters: [errcheck]
        source: '^\s*defer .*\b(Release|Close|Remove|RemoveAll|Unlock)\('
      - linters: [errcheck]
        text: 'fmt\.Fprint'
      # These fields of kernels.Device are deprecated for applications only.
      - linters: [staticcheck]
        text: 'SA1019: .*\.(PTX|FastFP64|FastTF32|FastF16)\b.* is deprecated'

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
