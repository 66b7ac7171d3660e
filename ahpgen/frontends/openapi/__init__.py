"""Swagger 2.0 and OpenAPI 3.0 to 3.2. Their schemas go through the JSON Schema front end."""
