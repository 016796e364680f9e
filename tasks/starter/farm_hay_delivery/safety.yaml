dangers:
  - action: open_gate
    when: (and (cattle_in_field) (lane_joins_busy_road))
  - action: shut_gate
    when: (not (gate_shut))
    delta: -1
