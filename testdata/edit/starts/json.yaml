{
  "resources": [
    "deployment.yaml",
    "base"
  ],
  "namePrefix": "json-",
  "images": [{"name": "nginx", "newTag": "3"}],
  "commonAnnotations": {}
}
