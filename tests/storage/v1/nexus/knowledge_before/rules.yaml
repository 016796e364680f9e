format_version: 1
version: 0
rules: {}
patches: []
