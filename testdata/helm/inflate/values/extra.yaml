image: {tag: extra}
