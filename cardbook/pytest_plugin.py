"""pytest options and fixtures for cardbook."""
