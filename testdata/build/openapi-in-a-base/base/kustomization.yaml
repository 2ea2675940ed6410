openapi: {path: schema.json}
