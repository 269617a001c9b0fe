"""`view bipartite`: row clusters linked to column clusters."""
