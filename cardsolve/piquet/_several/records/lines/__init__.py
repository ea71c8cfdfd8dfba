"""From the text of a record to each deal's entries. Nothing here replays a deal."""
