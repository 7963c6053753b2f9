"""/api/v1: the pages' own validation, queries and downloads, in JSON and with an OpenAPI schema."""
