"""The reference solutions of the cardbook workbook: one module for each game."""
