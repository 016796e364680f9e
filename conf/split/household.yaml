# 40 model-written household tasks of all four kinds, in four small rooms.
path: household/household.jsonl
bundled: true
