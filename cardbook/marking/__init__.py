"""From one person's files to one result: what `check`, `export` and `grade` share."""
