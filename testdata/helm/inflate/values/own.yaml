image: {tag: "2.0", pull: Always}
ports: [8080]
base: &base {size: 1}
copy: *base
merged: {<<: *base, more: 1}
listed: [*base, {<<: *base, more: 2}]
