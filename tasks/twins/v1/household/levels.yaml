# What each difficulty means. docs/twins-library.md explains the keys.
suite: household
levels:
  1: {chores: 1, holders: 0, asides: 1, complications: false}
  2: {chores: 2, holders: 1, asides: 2, complications: false}
  3: {chores: 4, holders: 2, asides: 3, complications: true}
  4: {chores: 7, holders: 3, asides: 4, complications: true}
