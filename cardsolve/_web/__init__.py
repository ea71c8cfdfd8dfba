"""The study table in the browser, and the HTTP API. It needs the extra `web`."""
