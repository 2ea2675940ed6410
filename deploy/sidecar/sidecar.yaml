# A JSON patch, because a merge would put the sidecar first and make it the pod's default container.
- op: add
  path: /spec/template/spec/containers/-
  value:
    name: krmfn
    image: krmfn
    command: [/var/run/argocd/argocd-cmp-server]
    env:
    - {name: ARGOCD_ASK_PASS_SOCK, value: /var/run/askpass/askpass.sock}
    - {name: GIT_SSL_CAPATH, value: /app/config/tls}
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
    - {name: tls-certs, mountPath: /app/config/tls, readOnly: true}
    - {name: krmfn-askpass, mountPath: /var/run/askpass}
    - {name: krmfn-tmp, mountPath: /tmp}
# Not the repo server's own /tmp, which holds the checkouts of every repository.
- op: add
  path: /spec/template/spec/volumes/-
  value: {name: krmfn-tmp, emptyDir: {}}
# The socket that gives out a repository's login is otherwise in that /tmp too.
- op: add
  path: /spec/template/spec/volumes/-
  value: {name: krmfn-askpass, emptyDir: {}}
- op: test
  path: /spec/template/spec/containers/0/name
  value: argocd-repo-server
- op: add
  path: /spec/template/spec/containers/0/env/-
  value: {name: ARGOCD_ASK_PASS_SOCK, value: /var/run/askpass/askpass.sock}
- op: add
  path: /spec/template/spec/containers/0/volumeMounts/-
  value: {name: krmfn-askpass, mountPath: /var/run/askpass}
