"""The schema: what each column is and how its cells are spelt, decided once and then replayed."""
