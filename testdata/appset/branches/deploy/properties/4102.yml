title: Faster search
replicas: 1
