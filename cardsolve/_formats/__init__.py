"""What is read and written: saved results, typed records, spreadsheets, JSON and HTML pages."""
