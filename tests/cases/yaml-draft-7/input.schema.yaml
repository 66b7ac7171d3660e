$schema: http://json-schema.org/draft-07/schema#
title: Lamp
type: object
required: [on]
properties:
  on: {enum: [yes, no]}
  at: {$ref: "#place"}
definitions:
  Place:
    $id: "#place"
    type: array
    items: [{type: number}, {type: number}]
    minItems: 2
    additionalItems: false
