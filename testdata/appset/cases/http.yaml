apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: plugin-default, namespace: argocd}
spec:
  generators:
  - plugin: {configMapRef: {name: cases}, input: {parameters: {echo: [{id: a, db: {port: 5432, tags: [x]}}, {id: b}]}}, values: {copy: '{{id}}'}}
  template:
    metadata:
      name: '{{id}}'
      annotations:
        all: '{{db.port}} {{db.tags.0}} {{values.copy}} {{asked_by}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: plugin-go, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - plugin: {configMapRef: {name: cases}, input: {parameters: {echo: [{id: a, size: 1000000}], word: hello}}, values: {copy: '{{.id}}'}}
  template:
    metadata:
      name: '{{.id}}'
      annotations:
        all: '{{toJson .}}'
        size: '{{.size}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: plugin-in-matrix, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - list: {elements: [{branch: main}, {branch: search}]}
      - plugin: {configMapRef: {name: cases}, input: {parameters: {branch: '{{.branch}}'}}}
  template:
    metadata:
      name: 'case-{{.case_number}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
  goTemplateOptions: [missingkey=error]
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: github-default-branches, namespace: argocd}
spec:
  generators:
  - scmProvider:
      github: {organization: acme, api: MOCK_URL, tokenRef: {secretName: tokens, key: forge}}
      values: {at: '{{repository}}@{{branch}}'}
  template:
    metadata:
      name: '{{repository}}-{{branchNormalized}}'
      annotations:
        all: '{{organization}} {{repository}} {{url}} {{branch}} {{sha}} {{short_sha}} {{short_sha_7}} {{labels}} {{repository_id}} {{values.at}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: github-all-branches, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - scmProvider:
      github: {organization: acme, allBranches: true, api: MOCK_URL, tokenRef: {secretName: tokens, key: forge}}
      cloneProtocol: https
  template:
    metadata:
      name: '{{.repository}}-{{.branchNormalized}}'
      annotations:
        all: '{{toJson .}}'
        id: '{{.repository_id}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: github-filters, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - scmProvider:
      github: {organization: acme, allBranches: true, api: MOCK_URL, tokenRef: {secretName: tokens, key: forge}}
      filters:
      - {repositoryMatch: ^shop$}
      - {labelMatch: ^pub}
      - {branchMatch: '^release-\d', pathsDoNotExist: [deploy/skip.txt]}
      - {repositoryMatch: docs, pathsExist: [deploy/]}
  template:
    metadata:
      name: '{{.repository}}-{{.branchNormalized}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: gitlab-default-branches, namespace: argocd}
spec:
  generators:
  - scmProvider:
      gitlab: {group: acme/web, includeSubgroups: true, api: MOCK_URL, tokenRef: {secretName: tokens, key: forge}}
      values: {at: '{{repository}}@{{branch}}'}
  template:
    metadata:
      name: '{{repository}}-{{branchNormalized}}'
      annotations:
        all: '{{organization}} {{repository}} {{url}} {{branch}} {{sha}} {{short_sha}} {{short_sha_7}} {{labels}} {{repository_id}} {{values.at}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: gitlab-filters, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - scmProvider:
      gitlab: {group: acme/web, allBranches: true, topic: web, includeSharedProjects: false, api: MOCK_URL, tokenRef: {secretName: tokens, key: forge}}
      cloneProtocol: https
      filters: [{pathsExist: [deploy/skip.txt]}, {branchMatch: /, pathsExist: [deploy]}]
  template:
    metadata:
      name: '{{.repository}}-{{.branchNormalized}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: github-pulls-default, namespace: argocd}
spec:
  generators:
  - pullRequest:
      github: {owner: acme, repo: shop, api: MOCK_URL, tokenRef: {secretName: tokens, key: forge}}
  template:
    metadata:
      name: 'pr-{{number}}'
      annotations:
        all: '{{title}} {{author}} {{branch}} {{branch_slug}} {{target_branch}} {{target_branch_slug}} {{head_sha}} {{head_short_sha}} {{head_short_sha_7}} {{labels}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: github-pulls-filters, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - pullRequest:
      github: {owner: acme, repo: shop, labels: [preview], api: MOCK_URL, tokenRef: {secretName: tokens, key: forge}}
      filters: [{branchMatch: ^feature/, targetBranchMatch: main}, {titleMatch: '(?i)^FIX'}]
      values: {host: 'pr-{{.number}}'}
  template:
    metadata:
      name: 'pr-{{.number}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: gitlab-merge-requests, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - pullRequest:
      gitlab: {project: acme/web/shop, labels: [preview], pullRequestState: opened, api: MOCK_URL, tokenRef: {secretName: tokens, key: forge}}
  template:
    metadata:
      name: 'mr-{{.number}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: pulls-of-each-repository, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - scmProvider:
          gitlab: {group: acme/web, api: MOCK_URL, tokenRef: {secretName: tokens, key: forge}}
      - pullRequest:
          gitlab: {project: '{{.organization}}/{{.repository}}', api: MOCK_URL, tokenRef: {secretName: tokens, key: forge}}
          continueOnRepoNotFoundError: true
  template:
    metadata:
      name: '{{.repository}}-{{.number}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: plugin-input, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - plugin: {configMapRef: {name: cases}, input: {parameters: {echo: [{id: a}], word: hello}}}
  template:
    metadata:
      name: '{{.id}}'
      annotations:
        json: '{{toJson .generator.input.parameters.word}}'
        plain: '{{.generator.input.parameters.word}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: plugin-after-plugin, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - plugin: {configMapRef: {name: cases}, input: {parameters: {echo: [{id: a}], first: 1}}}
      - plugin: {configMapRef: {name: cases}, input: {parameters: {echo: [{next: '{{.id}}'}], second: 2}}}
  template:
    metadata:
      name: '{{.next}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
