image: {name: web, tag: "1.0"}
ports: [80, 443]
enabled: yes
since: 2020-01-01
mode: 010
optional:
limits: &limits
  cpu: 1
requests: *limits
script: >
  folded
  text
