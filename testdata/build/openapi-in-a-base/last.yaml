{apiVersion: example.com/v1, kind: Crew, metadata: {name: last}, members: [{name: a}]}
