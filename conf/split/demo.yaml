path: starter
bundled: true
