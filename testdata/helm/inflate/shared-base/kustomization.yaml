resources:
- east
- west
