resources: [../base]
namePrefix: own-
commonAnnotations: {owner: overlay}
images: [{name: registry.example.com/web, newTag: own}]
