apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: directories-default, namespace: argocd}
spec:
  generators:
  - git:
      repoURL: LAB_REPO
      revision: HEAD
      directories: [{path: 'apps/*', exclude: false}, {path: apps/old, exclude: true}, {path: 'apps/*/v[0-9]'}]
      values: {first: '{{path[0]}}'}
  template:
    metadata:
      name: '{{path.basenameNormalized}}'
      annotations:
        all: '{{path}} {{path.basename}} {{path[1]}} {{values.first}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: directories-go, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - git:
      repoURL: LAB_REPO
      revision: HEAD
      directories: [{path: 'apps/o*', exclude: true}, {path: 'apps/**'}, {path: 'apps/*/'}]
      values: {upper: '{{upper .path.basename}}'}
  template:
    metadata:
      name: '{{.path.basenameNormalized}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
  goTemplateOptions: [missingkey=error]
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: directories-prefix-go, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - git:
      repoURL: LAB_REPO
      revision: HEAD
      directories: [{path: '*/web/??'}]
      pathParamPrefix: app
  template:
    metadata:
      name: '{{index .app.path.segments 2}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: files-default, namespace: argocd}
spec:
  generators:
  - git:
      repoURL: LAB_REPO
      revision: HEAD
      files: [{path: 'sites/*/config.json'}]
  template:
    metadata:
      name: '{{site.name}}'
      annotations:
        all: '{{site.ports.0}} {{site.quota}} {{site.live}} {{site.owner}} {{site}}'
        path: '{{path}} {{path[1]}} {{path.basename}} {{path.filename}} {{path.filenameNormalized}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: files-go, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - git:
      repoURL: LAB_REPO
      revision: HEAD
      files: [{path: 'sites/**/config.json'}, {path: 'sites/.*', exclude: true}]
      values: {where: '{{.path.path}}/{{.site.name}}'}
  template:
    metadata:
      name: '{{.site.name}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
  goTemplateOptions: [missingkey=error]
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: files-lists-and-empty, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - git:
      repoURL: LAB_REPO
      revision: HEAD
      files: [{path: teams}, {path: top.yaml}]
  template:
    metadata:
      name: '{{.team | default "nobody"}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: files-prefix-default, namespace: argocd}
spec:
  generators:
  - git:
      repoURL: LAB_REPO
      revision: HEAD
      files: [{path: ./teams/All_Teams.yaml}]
      pathParamPrefix: file
  template:
    metadata:
      name: '{{team}}'
      annotations:
        all: '{{file.path}} {{file.path[0]}} {{file.path.filenameNormalized}} {{members.1}}'
    spec: {project: default}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: files-double-star-needs-a-folder, namespace: argocd}
spec:
  goTemplate: true
  generators:
  - git:
      repoURL: LAB_REPO
      revision: HEAD
      files: [{path: '**/top.yaml'}, {path: 'teams/*_*.yaml'}]
  template:
    metadata:
      name: '{{.team}}'
      annotations:
        all: '{{toJson .}}'
    spec: {project: default}
