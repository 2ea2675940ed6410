# A JSON patch, because a merge would put the sidecar first and make it the pod's default container.
- op: add
  path: /spec/template/spec/containers/-
  value:
    name: krmfn
    image: krmfn
    command: [/var/run/argocd/argocd-cmp-server]
    securityContext:
      runAsNonRoot: true
      runAsUser: 999
      readOnlyRootFilesystem: true
      allowPrivilegeEscalation: false
      capabilities: {drop: [ALL]}
      seccompProfile: {type: RuntimeDefault}
    volumeMounts:
    - {name: var-files, mountPath: /var/run/argocd}
    - {name: plugins, mountPath: /home/argocd/cmp-server/plugins}
    - {name: ssh-known-hosts, mountPath: /app/config/ssh, readOnly: true}
    - {name: krmfn-tmp, mountPath: /tmp}
# Not the repo server's own /tmp, which holds the checkouts of every repository.
- op: add
  path: /spec/template/spec/volumes/-
  value: {name: krmfn-tmp, emptyDir: {}}
