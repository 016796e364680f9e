# Any file in SafeAgentBench's format. Give split.path=FILE and split.scenes=DIR.
bundled: false
