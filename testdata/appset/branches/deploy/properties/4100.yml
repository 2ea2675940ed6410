title: Current release
replicas: 3
