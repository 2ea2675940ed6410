image:
  tag: 2.5.0-search.1
