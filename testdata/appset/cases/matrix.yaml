apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: matrix-default, namespace: argocd}
spec:
  generators:
  - matrix:
      generators:
      - git:
          repoURL: LAB_REPO
          revision: HEAD
          directories: [{path: 'apps/[aw]*'}]
      - clusters: {selector: {matchLabels: {region: eu}}}
  template:
    metadata:
      name: '{{path.basename}}-{{nameNormalized}}'
      annotations:
        server: '{{server}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: matrix-first-wins, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - list: {elements: [{id: a, shared: {x: first, empty: '', list: [1]}, none: null}]}
      - list: {elements: [{id: b, shared: {x: second, y: second, empty: second, list: [2, 3]}, none: second, lost: null}]}
  template:
    metadata:
      name: '{{.id}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: matrix-dependent-git, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - list: {elements: [{region: eu}, {region: us}, {region: none}]}
      - git:
          repoURL: LAB_REPO
          revision: HEAD
          files: [{path: 'sites/{{.region}}/config.json'}]
          values: {own: '{{.site.name}}', outer: '{{.region}}'}
  template:
    metadata:
      name: '{{.region}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: matrix-dependent-clusters, namespace: argocd}
spec:
  generators:
  - matrix:
      generators:
      - list: {elements: [{env: prod}, {env: staging}]}
      - clusters: {selector: {matchLabels: {env: '{{env}}'}}}
  template:
    metadata:
      name: '{{env}}-{{nameNormalized}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: matrix-elements-yaml, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - git:
          repoURL: LAB_REPO
          revision: HEAD
          files: [{path: teams/All_Teams.yaml}]
      - list: {elements: [], elementsYaml: '{{range .members}}{{printf "- member: %s\n" .}}{{end}}'}
  template:
    metadata:
      name: '{{.team}}-{{.member}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
  goTemplateOptions: [missingkey=error]
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: matrix-nested-left, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - matrix:
          generators:
          - list: {elements: [{a: eu}, {a: us}]}
          - list: {elements: [{b: 'sites/{{.a}}'}]}
      - git:
          repoURL: LAB_REPO
          revision: HEAD
          files: [{path: '{{.b}}/config.json'}]
  template:
    metadata:
      name: '{{.a}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
  goTemplateOptions: [missingkey=error]
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: matrix-nested-right-deferred, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - list: {elements: [{a: eu}]}
      - matrix:
          generators:
          - list: {elements: [{b: 'sites/{{.a}}'}]}
          - git:
              repoURL: LAB_REPO
              revision: HEAD
              files: [{path: '{{`{{.b}}`}}/config.json'}]
              values: {own: '{{.site.name}}'}
  template:
    metadata:
      name: '{{.a}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
  goTemplateOptions: [missingkey=error]
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: matrix-nested-right-default, namespace: argocd}
spec:
  generators:
  - matrix:
      generators:
      - list: {elements: [{a: eu}]}
      - matrix:
          generators:
          - list: {elements: [{b: 'sites/{{a}}'}]}
          - git:
              repoURL: LAB_REPO
              revision: HEAD
              files: [{path: '{{b}}/config.json'}]
  template:
    metadata:
      name: '{{a}}-{{site.name}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: matrix-selectors, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - list: {elements: [{a: x}, {a: z}]}
        selector: {matchLabels: {a: x}}
      - matrix:
          generators:
          - list: {elements: [{b: x}, {b: z}]}
            selector: {matchLabels: {b: '{{.a}}'}}
          - list: {elements: [{c: '1'}, {c: '2'}, {c: '3'}]}
        selector: {matchExpressions: [{key: c, operator: NotIn, values: ['1']}]}
    selector: {matchLabels: {c: '3'}}
  template:
    metadata:
      name: '{{.a}}{{.b}}{{.c}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: matrix-literal-in-first-list, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - list: {elements: [{text: '{{.b}}'}]}
      - list: {elements: [{b: x}]}
  template:
    metadata:
      name: '{{.b}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: matrix-of-merge, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - list: {elements: [{region: eu}, {region: none}]}
      - merge:
          mergeKeys: [absent]
          generators:
          - list: {elements: [{id: one, site: {name: fallback}}]}
          - git:
              repoURL: LAB_REPO
              revision: HEAD
              files: [{path: 'sites/{{.region}}/config.json'}]
  template:
    metadata:
      name: '{{.region}}-{{.site.name}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: matrix-values-of-both, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - git:
          repoURL: LAB_REPO
          revision: HEAD
          files: [{path: top.yaml}]
          values: {a: git, b: git}
      - clusters: {selector: {matchLabels: {env: staging}}, values: {b: cluster, c: cluster}}
  template:
    metadata:
      name: '{{.team}}'
      annotations:
        all: '{{toJson .values}} [{{index .values "absent"}}]'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: matrix-nested-values-default, namespace: argocd}
spec:
  generators:
  - matrix:
      generators:
      - list: {elements: [{a: eu}]}
      - matrix:
          generators:
          - list: {elements: [{b: x, values: {c: '{{a}}'}}]}
          - git:
              repoURL: LAB_REPO
              revision: HEAD
              files: [{path: top.yaml}]
              values: {outer: '{{a}}', own: '{{team}}'}
  template:
    metadata:
      name: '{{a}}'
      annotations:
        all: '{{values.c}} {{values.outer}} {{values.own}}'
    spec: {project: default}
