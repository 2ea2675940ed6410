# krmfn as a config management plugin of Argo CD; see docs/argocd.md.
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: krmfn
spec:
  # There is no `discover`, so the plugin renders only the Applications that name it.
  generate:
    command: [krmfn, render]
  # Without this, the scripts in a repository lose their executable bit.
  preserveFileMode: true
  # The login of the Application's repository, for private bases, as Argo CD's own kustomize gets it.
  provideGitCreds: true
  # These only feed Argo CD's UI. krmfn has the same defaults.
  parameters:
    static:
    - name: helm-name
      tooltip: The release's name, in place of the Application's
    - name: helm-namespace
      tooltip: The release's namespace, in place of the destination's
    - name: helm-values
      tooltip: Values files, relative to the chart
      collectionType: array
    - name: helm-ignore-missing-value-files
      tooltip: Whether a values file may be missing
      itemType: boolean
      string: "false"
    - name: helm-merge
      tooltip: YAML to merge into the first values file
    - name: helm-patch
      tooltip: A JSON patch for the first values file
    - name: helm-crds
      tooltip: Whether a chart's CRDs are included
      itemType: boolean
      string: "true"
    - name: helm-template-params
      tooltip: More arguments for helm template
    - name: helm-repo-add-params
      tooltip: Arguments of helm repo add, for dependencies
    - name: helm-path
      tooltip: A program to run in place of helm
    - name: kustomize-merge
      tooltip: YAML to merge into the kustomization
    - name: kustomize-patch
      tooltip: A JSON patch for the kustomization
    - name: kustomize-params
      tooltip: Arguments of kustomize build
    - name: kustomize-path
      tooltip: A program to build kustomizations, in place of krmfn
    - name: helmfile-merge
      tooltip: YAML to merge into helmfile.yaml
    - name: helmfile-patch
      tooltip: A JSON patch for helmfile.yaml
    - name: helmfile-crds
      tooltip: Whether helmfile includes CRDs
      itemType: boolean
      string: "true"
    - name: helmfile-template-params
      tooltip: More arguments for helmfile template
    - name: helmfile-path
      tooltip: A program to run in place of helmfile
    - name: images
      tooltip: Image overrides, as NAME:TAG or NAME=NEW_NAME:TAG
      collectionType: array
    - name: functions
      tooltip: KRM functions to apply in order, by name or by config
      collectionType: array
    - name: preprocessors
      tooltip: Commands that edit the files before they are rendered
      collectionType: array
    - name: plugins
      tooltip: Commands that filter the rendered YAML, in order
      collectionType: array
    - name: preprocessors-yaml
      tooltip: A map from sub-applications to their preprocessors
    - name: plugins-yaml
      tooltip: A map from sub-applications to their plugins
    - name: folders
      tooltip: A map from sub-applications to settings of their own
    - name: detection-regex
      tooltip: Matches the files that make a folder a sub-application
    - name: env-propagation
      tooltip: Whether tools get ARGOCD_ENV_X as X too
      itemType: boolean
      string: "false"
    - name: strict
      tooltip: Whether warnings are errors
      itemType: boolean
      string: "false"
    - name: deny
      tooltip: Kinds of warning that are errors
      collectionType: array
    - name: allow
      tooltip: Kinds of warning to say nothing of
      collectionType: array
