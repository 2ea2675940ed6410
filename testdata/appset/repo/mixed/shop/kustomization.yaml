resources: [../../kustomize/base]
configMapGenerator: [{name: context, envs: [context.env]}]
