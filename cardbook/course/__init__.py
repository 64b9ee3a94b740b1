"""The course as its authors wrote it: chapters, lessons, exercises and reference answers."""
