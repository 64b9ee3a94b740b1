"""From statements to a namespace, under limits."""
