"""The gate against slowdowns: `./dev perf-check`. See docs/perf-check.md."""
