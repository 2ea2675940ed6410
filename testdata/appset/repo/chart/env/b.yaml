order: b
b: 1
