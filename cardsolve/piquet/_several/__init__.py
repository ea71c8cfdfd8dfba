"""Piquet Normand and Piquet Voleur, on one engine for several seats."""
