name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: ${{ matrix.check }} on ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        check: [tests, clang, packages, times]
    runs-on: ${{ matrix.runner }}
    # The toolchain of the pinned instruction counts.
    container: debian:12
    timeout-minutes: 60
    steps:
      - name: Install git, without which the checkout has no history
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends ca-certificates git python3
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false

      - name: Tests, ABI, instruction counts and linters
        if: matrix.check == 'tests'
        run: .ci/run

      - name: Everything built by Clang
        if: matrix.check == 'clang'
        run: ./dev test clang

      - name: The packages
        if: matrix.check == 'packages'
        run: ./dev package
      - uses: actions/upload-artifact@v4
        if: matrix.check == 'packages'
        with:
          name: packages-${{ matrix.runner }}
          path: build/packages/

      - name: Times against the code before this change
        if: matrix.check == 'times'
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        run: |
          # A first or forced push has no earlier tip in this history.
          git cat-file -e "$BASE^{commit}" || BASE=HEAD^
          ./dev perf-check --against "$BASE"
      - name: Show the ratios
        if: ${{ !cancelled() && hashFiles('build/perf-check/times.md') != '' }}
        run: cat build/perf-check/times.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && hashFiles('build/perf-check/times.md') != '' }}
        with:
          name: times-${{ matrix.runner }}
          path: build/perf-check/times.*

  # Ubuntu's own compiler, Python and libraries, whose SIMDe is the oldest that Tamis takes.
  ubuntu:
    name: Ubuntu 24.04 on ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: The C tests, the tool, the Python package, and the installed packages
        run: ./dev test release python duckdb embed
