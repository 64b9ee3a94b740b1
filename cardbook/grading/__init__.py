"""From what a class handed in to marks, sheets and reports."""
