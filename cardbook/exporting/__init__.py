"""`cardbook export`: from the answers in several notebooks to one importable module."""
