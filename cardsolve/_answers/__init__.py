"""Results as the JSON objects that both `--json` and the HTTP API give."""
