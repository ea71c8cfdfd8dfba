"""The HTML report and its charts, imported only on use."""
