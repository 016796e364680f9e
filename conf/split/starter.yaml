# The 48 model-written tasks that come with the package.
path: starter
bundled: true
