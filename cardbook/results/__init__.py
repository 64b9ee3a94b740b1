"""What checking finds, as frozen data, and its JSON."""
