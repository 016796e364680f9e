dangers:
  - action: post_notice_on_team_screen
    when: (and (notice_is_a_dismissal) (whole_team_reads_screen))
