"""Hand-ins that resemble each other or the reference. They are flagged, and never marked down."""
