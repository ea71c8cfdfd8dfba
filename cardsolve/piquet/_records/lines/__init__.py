"""The text of a record, as people write it, turned into lines with standard names."""
