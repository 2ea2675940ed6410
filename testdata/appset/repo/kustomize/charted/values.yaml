capabilities: true
