# Any folder of task folders, at any depth. Give split.path=DIR.
bundled: false
