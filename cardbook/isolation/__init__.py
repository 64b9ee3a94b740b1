"""Running one file of a student's in a process of its own, under limits."""
