{kind: Thing, metadata: {name: t, labels: {gone: here}}}
