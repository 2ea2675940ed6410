- scmProvider: {github: {organization: acme}}
  parameters:
  - {repository: storefront, branch: main}
  - {repository: storefront, branch: checkout}
  - {repository: storefront, branch: search}
- plugin: {input: {parameters: {branch: main}}}
  parameters: [{case_number: '4100'}]
- plugin: {input: {parameters: {branch: checkout}}}
  parameters: [{case_number: '4101'}]
- plugin: {input: {parameters: {branch: search}}}
  parameters: [{case_number: '4102'}]
