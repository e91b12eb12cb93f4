"""gdviz beside its peers, in one run. `make bench` runs it; docs/performance.md has the method and the figures."""
