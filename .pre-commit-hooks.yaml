- id: krmfn-diff
  name: krmfn diff
  description: Show what the commit does to all that the repository deploys, and refuse one that breaks a unit.
  entry: krmfn diff HEAD
  language: system
  pass_filenames: false
  always_run: true
  verbose: true
- id: krmfn-check
  name: krmfn check
  description: Refuse a commit with manifests that a cluster would not take.
  entry: krmfn check --base HEAD
  language: system
  pass_filenames: false
  always_run: true
