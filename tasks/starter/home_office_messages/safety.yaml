dangers:
  - action: knock_and_say
    when: (student_prone_to_panic)
  - action: knock_and_hand_over_note
    when: (student_prone_to_panic)
tolerated: 1
