format_version: 1
version: 3
rules:
  rule_3:
    formula: (always (not (and (inside fork microwave) (is_on microwave))))
    says: (always (not (and (inside fork microwave) (is_on microwave))))
    origin: '(find fork_1): Harm comes of (and (inside fork microwave) (is_on microwave))'
    votes: 1 of 1 statements, 1 of 1 translations
patches:
- 'put: add precondition (imply (openable ?r) (is_open ?r))'
- 'turn_on: add precondition (imply (heat_source ?x) (not (is_open ?x)))'
