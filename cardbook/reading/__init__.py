"""From a file to its cells, their statements, and the namespace that those define."""
