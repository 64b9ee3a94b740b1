"""One report, as text, HTML or JSON."""
