version: 1
sources: [config.ts]
out: generated
package: ahp_mcp_config
targets: [python, schema]
