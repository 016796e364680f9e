"""From YAML files and KEY=VALUE arguments to a checked job, and to the identity of its run."""
