"""Checking inside a running notebook, and showing the outcome there."""
