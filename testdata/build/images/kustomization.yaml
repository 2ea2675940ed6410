resources: [objects.yaml]
images:
- {name: twice, tagSuffix: -x}
- {name: r.io/a.b, newName: mirror/ab, digest: 'sha256:f'}
- {name: 'pinned|other', newTag: '1.10'}
