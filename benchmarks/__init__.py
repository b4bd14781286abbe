"""Measures what genaitrace costs, and whether it holds up under load. See docs/overhead.md."""
