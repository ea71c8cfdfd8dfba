"""The pages, and the routes under /study that only they call. Those routes are private."""
