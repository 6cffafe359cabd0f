"""The page and the HTTP API: requests in, workflows called, JSON out."""
