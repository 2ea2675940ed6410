[
	{"op": "replace", "path": "", "value": {"kind": "Widget", "metadata": {"name": "web"}, "a": "\/", "b": 1.0}}
]
