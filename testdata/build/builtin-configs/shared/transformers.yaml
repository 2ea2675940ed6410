{apiVersion: builtin, kind: PrefixSuffixTransformer, metadata: {name: affixes}, prefix: 1, suffix: -z, fieldSpecs: [{path: metadata/name}]}
---
{apiVersion: builtin, kind: AnnotationsTransformer, metadata: {name: notes}, annotations: {agreed: yes, rate: 1.50}, fieldSpecs: [{path: metadata/annotations, create: true}]}
---
{apiVersion: builtin, kind: ValueAddTransformer, metadata: {name: add}, value: v, targets: [{selector: {kind: ServiceAccount}, fieldPath: metadata/annotations/rate, filePathPosition: 1}]}
