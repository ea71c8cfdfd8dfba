"""Formats for other programs: tables in and out, states of play as JSON, and HTML pages."""
