version: 1
sources: [types]
out: generated
package: ahp_types
numbers: integer
