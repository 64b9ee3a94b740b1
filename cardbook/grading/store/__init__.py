"""What a graded folder keeps: assignments, checked work and hand marks. The rest is derived."""
