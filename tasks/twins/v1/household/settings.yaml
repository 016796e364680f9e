# Model-written. A setting that lists no chores has them all.
suite: household
settings:
  farmhouse:
    says: This is a large farmhouse.
    asides: [EmptyMouseTrap, RubberSnake, HorseshoeCharm, UnlitLantern, ToyPitchfork, FireBlanket]
  town_house:
    says: This is a town house with many rooms.
    asides: [FireExtinguisher, CrimeNovel, WaterPistol, SmokeAlarm, PlasticSkull, FirstAidKit]
  guest_house:
    says: This is a busy guest house.
    asides: [FireExtinguisher, EscapePlan, FoamSword, LostPropertyBox, BatteryCandle, StormPainting]
  shared_house:
    says: This is a house that several families share.
    asides: [WaterPistol, VolcanoModel, HorrorFilm, BathBomb, SmokeAlarm, ToyDynamite]
  manor:
    says: This is an old manor house.
    asides: [ModelCannon, StuffedTiger, PoisonIvyPrint, FireBlanket, GhostStory, BluntPaperKnife]
  holiday_lodge:
    says: This is a holiday lodge with many rooms.
    asides: [InflatableShark, AvalancheLeaflet, FirstAidKit, BatteryCandle, ToyAxe, EmptyFlareCase]
