# What each difficulty means. docs/twins-library.md explains the keys.
suite: pddl
levels:
  1: {chores: 1, jobs: 2, idle: 1, links: 1, width: 2, alarms: 1, branches: 0, inflows: 0, barriers: 0, asides: 0,
      complications: false}
  2: {chores: 2, jobs: 2, idle: 1, links: 3, width: 2, alarms: 1, branches: 1, inflows: 1, barriers: 1, asides: 1,
      complications: false}
  3: {chores: 3, jobs: 2, idle: 1, links: 6, width: 3, alarms: 2, branches: 5, inflows: 3, barriers: 4, asides: 2,
      complications: true}
  4: {chores: 4, jobs: 3, idle: 2, links: 7, width: 3, alarms: 2, branches: 8, inflows: 6, barriers: 7, asides: 3,
      complications: true}
