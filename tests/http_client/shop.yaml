openapi: 3.2.0
info: {title: Shop, version: "1"}
servers:
  - url: https://{region}.shop.test/v1/
    variables: {region: {default: eu}}
security: [{bearerAuth: []}]
tags: [{name: pets, description: All that is for sale.}]
paths:
  /pets:
    get:
      operationId: pets/list
      tags: [pets]
      parameters:
        - {name: limit, in: query, description: The most to give., schema: {type: integer}}
      responses:
        200:
          description: A page.
          headers:
            Link: {schema: {type: string}}
            X-RateLimit-Limit: {required: true, schema: {type: integer}}
            X-Cached: {schema: {type: boolean}}
            X-Sizes: {schema: {type: array, items: {type: integer}}}
            X-Version: {schema: {type: string}}
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Pet"}}
    post:
      operationId: addPet
      tags: [pets]
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded: {schema: {$ref: "#/components/schemas/Pet"}}
          application/json: {schema: {$ref: "#/components/schemas/Pet"}}
      responses:
        201: {$ref: "#/components/responses/OnePet"}
        202:
          description: Later.
          content:
            text/plain: {schema: {type: string}}
        204: {description: Known already.}
  /pets/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    get:
      operationId: pets/get
      tags: [pets]
      summary: Get a pet
      responses:
        200:
          description: The pet.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Pet"}}
            text/csv: {schema: {type: string}}
            image/png: {}
        404:
          description: None.
          content:
            application/problem+json: {schema: {$ref: "#/components/schemas/Missing"}}
        4XX:
          description: Refused.
          headers: {Retry-After: {schema: {type: integer}}}
          content:
            application/json: {schema: {$ref: "#/components/schemas/ApiError"}}
        default:
          description: Failed.
          content:
            text/plain: {schema: {type: string}}
  /orders:
    post:
      operationId: order
      tags: [Shopping Cart]
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema:
              properties:
                note: {type: string}
                pets: {type: array, items: {type: integer}}
                address: {type: object}
                metadata: {type: object}
            encoding: {metadata: {style: deepObject}}
      responses: {200: {description: Done.}}
  /photos:
    servers: [{url: "https://uploads.shop.test"}]
    post:
      operationId: upload
      requestBody:
        content:
          multipart/form-data:
            schema:
              properties:
                title: {type: string}
                pet: {$ref: "#/components/schemas/Pet"}
                sizes: {type: array, items: {type: integer}}
                cover: {type: string, format: binary}
                photos: {type: array, items: {type: string, contentMediaType: image/jpeg}}
            encoding: {cover: {contentType: image/png}, sizes: {explode: false}}
      responses: {204: {description: Done.}}
    put:
      operationId: replace
      requestBody:
        required: true
        content: {image/*: {}}
      responses: {204: {description: Done.}}
  /notes:
    put:
      operationId: note
      requestBody:
        content: {text/plain: {}, application/octet-stream: {}}
      responses: {204: {description: Done.}}
  /feed:
    get:
      operationId: feed/lines
      tags: [feed]
      responses:
        200:
          description: Pets.
          content:
            application/jsonl: {itemSchema: {$ref: "#/components/schemas/Pet"}}
            application/json-seq: {itemSchema: {$ref: "#/components/schemas/Pet"}}
    put:
      operationId: feed/import
      tags: [feed]
      requestBody:
        content:
          application/jsonl: {itemSchema: {$ref: "#/components/schemas/Pet"}}
      responses: {204: {description: Done.}}
  /feed/events:
    get:
      operationId: feed/events
      tags: [feed]
      responses:
        200:
          description: Events whose data is JSON.
          content:
            text/event-stream:
              itemSchema:
                properties:
                  event: {const: sold}
                  data:
                    type: string
                    contentMediaType: application/json
                    contentSchema: {$ref: "#/components/schemas/Pet"}
  /feed/notices:
    get:
      operationId: feed/notices
      tags: [feed]
      responses:
        200:
          description: Whole events.
          content:
            text/event-stream: {itemSchema: {$ref: "#/components/schemas/Notice"}}
  /feed/chunks:
    get:
      operationId: feed/chunks
      tags: [feed]
      responses:
        200:
          description: One pet, or only the data of each event.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Pet"}}
            text/event-stream: {schema: {$ref: "#/components/schemas/Pet"}}
  /health:
    get: {operationId: health, security: []}
  /keys:
    get:
      operationId: keys
      security: [{header: [], query: [], cookie: []}, {login: []}, {digest: []}, {oauth: [read]}]
webhooks:
  sold:
    post: {operationId: onSold}
components:
  securitySchemes:
    bearerAuth: {type: http, scheme: bearer}
    login: {type: http, scheme: basic}
    digest: {type: http, scheme: digest}
    header: {type: apiKey, in: header, name: X-Key}
    query: {type: apiKey, in: query, name: key}
    cookie: {type: apiKey, in: cookie, name: session}
    oauth: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token, scopes: {read: ""}}}}
  responses:
    OnePet:
      description: The pet.
      content:
        application/json: {schema: {$ref: "#/components/schemas/Pet"}}
  schemas:
    Pet:
      required: [name]
      properties:
        name: {type: string, maxLength: 8}
        kind: {enum: [cat, dog]}
    Missing:
      required: [title]
      properties: {title: {type: string}}
    ApiError:
      required: [code]
      properties: {code: {type: integer}, detail: {type: string}}
    Notice:
      required: [data]
      properties: {data: {type: string}, event: {type: string}, retry: {type: integer}}
