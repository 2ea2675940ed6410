path: ignored
kustomize: {nameSuffix: -file, namePrefix: null}
