image:
  tag: 2.4.0
