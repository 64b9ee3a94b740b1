"""From a namespace to step results, with the cause of each failure."""
