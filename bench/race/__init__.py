"""Races Tamis against other engines. docs/performance.md has the rules."""
