"""The routes under /api, which are public and keep no state."""
