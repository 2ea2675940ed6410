team: top
path: overridden
---
team: second-document
