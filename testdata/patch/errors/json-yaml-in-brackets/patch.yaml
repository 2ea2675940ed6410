[{op: remove, path: /spec}]
