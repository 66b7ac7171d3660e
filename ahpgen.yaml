version: 1
sources: [types]
ignore: ["test-cases/*"]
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
diff:
  accept:
    - rule: action-since-wrong
      at: ChatConfigChangedAction
      reason: Newer hosts send this action of 1.1.0 under any version, so it is read but not offered.
    - rule: action-since-wrong
      at: ChatMovedAction
      reason: Newer hosts send this action of 1.1.0 under any version, so it is read but not offered.
changelog:
  file: types/CHANGELOG.md
