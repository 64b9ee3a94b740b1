"""What everything else stands on: errors, files and text."""
