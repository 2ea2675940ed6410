kind: ApplicationSet
metadata: {name: apps}
spec:
  goTemplate: true
  generators:
  - git: {repoURL: REPO, directories: [{path: 'apps/*/'}]}
  - git: {repoURL: REPO, directories: [{path: '/apps/web'}]}
  - git: {repoURL: REPO, directories: [{path: './absent/*'}]}
  - git: {repoURL: REPO, directories: [{path: '.'}]}
  - git: {repoURL: REPO, directories: [{path: '**/v1'}]}
  - git: {repoURL: REPO, directories: [{path: '/**/west'}]}
  - git: {repoURL: REPO, directories: [{path: 'apps/{web,api}'}]}
  - git: {repoURL: REPO, directories: [{path: 'Apps/web'}]}
  - git: {repoURL: REPO, directories: [{path: 'apps/.hidden'}]}
  - git: {repoURL: REPO, directories: [{path: 'teams/*.yaml'}]}
  - git: {repoURL: REPO, directories: [{path: 'absent/*'}]}
  - git: {repoURL: REPO, files: [{path: '/teams/*.yaml'}]}
  - git: {repoURL: REPO, files: [{path: '**/top.yaml'}]}
  template:
    metadata:
      name: 'a'
    spec: {project: default}
