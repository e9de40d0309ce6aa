# This has been linted, and has not yet run on GitHub.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    # Debian, because Ubuntu's chromium package is only a stub for a snap.
    container:
      image: node:24-bookworm
      # Tests wait for killed processes to be gone, which takes an init to reap them.
      options: --init --shm-size=1g
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/cache@v5
        with:
          path: ~/.cache/beckon-test/models
          key: models-${{ hashFiles('engines/**', 'src/models/**') }}
          restore-keys: models-
      # The recordings are other people's and not in the repository, so the tests on real speech do not run here.
      - run: .ci/run --without-data
