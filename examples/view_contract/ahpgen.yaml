version: 1
sources: [contract.ts]
package: view_contract
