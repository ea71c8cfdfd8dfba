"""Normand and Voleur for other libraries."""
