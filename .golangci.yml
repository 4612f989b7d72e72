version: "2"
run:
  build-tags: [ollama]
linters:
  enable: [bodyclose, depguard, errorlint, forbidigo, gocritic, gosec, misspell, nilerr, nolintlint, revive, unconvert, unparam]
  settings:
    errcheck:
      exclude-functions: [(io.Closer).Close, (*os.File).Close]
    forbidigo:
      forbid:
        - pattern: ^http\.(DefaultClient|Get|Head|Post|PostForm)$
          msg: every outgoing connection goes through package egress
    misspell:
      ignore-rules: [transportar, comando, confidencial, eles] # Portuguese
    gosec:
      # Paths come from the operator's own command line, or are random names in the home.
      # errcheck reports unhandled errors.
      excludes: [G304, G703, G104]
    depguard:
      rules:
        product:
          files: ["!$test", "!**/appliance/harness/**"]
          deny:
            - pkg: deskhand/appliance/harness
              desc: the product holds no fake model
  exclusions:
    rules:
      # Tests use seeded randomness, the harness as a small language, and servers whose callers hang up on purpose.
      - path: _test\.go
        linters: [gosec, errcheck]
      - path: _test\.go
        text: dot.imports
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [deskhand]
