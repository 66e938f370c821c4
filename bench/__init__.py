"""`make bench`: every figure in docs/performance.md. `python -m bench NAME` runs one part."""
