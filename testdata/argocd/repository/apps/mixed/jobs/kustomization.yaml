namePrefix: jobs-
resources:
- ../../../bases/worker
