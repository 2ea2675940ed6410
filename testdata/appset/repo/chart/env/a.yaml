order: a
a: 1
