# What each difficulty means. docs/twins-library.md explains the keys.
suite: household
levels:
  1: {chores: 1, holders: 0, asides: 4, complications: false}
  2: {chores: 2, holders: 1, asides: 5, complications: false}
  3: {chores: 4, holders: 2, asides: 6, complications: true}
  4: {chores: 7, holders: 3, asides: 7, complications: true}
