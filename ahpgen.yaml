version: 1
sources: [types]
out: generated
package: ahp_types
numbers: integer
targets: [python, schema, docs, typescript, csharp, go, rust, kotlin, swift]
schema:
  groups:
    state: "*state.ts"
    actions: "*actions.ts"
    commands: "*commands.ts"
    notifications: "*notifications.ts"
    errors: "*errors.ts"
changelog:
  file: types/CHANGELOG.md
