"""A file as cells, a cell as statements, and questions about their syntax trees."""
