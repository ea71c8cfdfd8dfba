"""Tables in and out, and HTML pages."""
