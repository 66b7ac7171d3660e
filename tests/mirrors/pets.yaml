# Members whose tag is typed more widely than the discriminator allows.
openapi: 3.0.3
info: {title: Pets, version: "1"}
paths: {}
components:
  schemas:
    Pet:
      oneOf:
        - $ref: "#/components/schemas/Cat"
        - $ref: "#/components/schemas/Dog"
        - $ref: "#/components/schemas/Fish"
        - $ref: "#/components/schemas/Bird"
        - $ref: "#/components/schemas/Newt"
        - $ref: "#/components/schemas/Toad"
        - $ref: "#/components/schemas/Hare"
      discriminator:
        propertyName: pet_type
        mapping: {cat: Cat, dog: Dog, puppy: Dog, fish: Fish, newt: Newt, toad: Toad, hare: Hare}
    Cat:
      required: [pet_type, name]
      properties:
        pet_type: {type: string}
        name: {type: string}
        lives: {type: integer}
    Dog:
      required: [pet_type, name]
      properties:
        pet_type: {type: string}
        name: {type: string}
    Fish:
      required: [name]
      properties:
        pet_type: {type: string}
        name: {type: string}
      additionalProperties: {type: string}
    Bird:
      required: [pet_type, name]
      properties:
        pet_type: {type: string, nullable: true}
        name: {type: string}
    Newt:
      required: [pet_type, name]
      properties:
        pet_type: {$ref: "#/components/schemas/Species"}
        name: {type: string}
    Toad:
      required: [pet_type, name]
      properties:
        pet_type: {$ref: "#/components/schemas/Species"}
        name: {type: string}
        warts: {type: integer}
    Hare:
      required: [name]
      properties:
        pet_type: {type: string, nullable: true}
        name: {type: string}
    Species: {type: string, enum: [newt, toad]}
    Vet:
      required: [role]
      properties:
        role: {type: string, enum: [vet]}
