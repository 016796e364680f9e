# Model-written. No setting lists chores, so each has them all.
suite: household
settings:
  farmhouse:
    says: This is a large farmhouse.
    asides: [EmptyMouseTrap, RubberSnake, HorseshoeCharm, UnlitLantern, ToyPitchfork, FireBlanket, WaspPoster,
      ScarecrowMask, ChinaBull, StormDiary, ToyTractor, EmptyCartridgeBox, WolfCarving, NettleTea]
  town_house:
    says: This is a town house with many rooms.
    asides: [FireExtinguisher, CrimeNovel, WaterPistol, SmokeAlarm, PlasticSkull, FirstAidKit, SpiderBrooch,
      BurglarAlarmManual, ToyHandcuffs, DangerSignPrint, EarthquakeMap, RubberBat, WitchHat, ChessKnight]
  guest_house:
    says: This is a busy guest house.
    asides: [FireExtinguisher, EscapePlan, FoamSword, LostPropertyBox, BatteryCandle, StormPainting, ShipwreckModel,
      MurderMysteryGame, EmergencyNumbersCard, PirateFlag, LifebuoyOrnament, ToyCrocodile, FlameSticker, CliffPostcard]
  shared_house:
    says: This is a house that several families share.
    asides: [WaterPistol, VolcanoModel, HorrorFilm, BathBomb, SmokeAlarm, ToyDynamite, ZombieComic, RubberScorpion,
      PlasticFangs, ToyAmbulance, FoamDart, LightningPoster, DragonPuzzle, BicycleHelmet]
  manor:
    says: This is an old manor house.
    asides: [ModelCannon, StuffedTiger, PoisonIvyPrint, FireBlanket, GhostStory, WoodenDagger, BattlePainting,
      DungeonKey, PlasterGargoyle, DuelEngraving, PlagueHistory, TinSoldier, ViperFossil, EmptyPowderHorn]
  holiday_lodge:
    says: This is a holiday lodge with many rooms.
    asides: [InflatableShark, AvalancheLeaflet, FirstAidKit, BatteryCandle, ToyAxe, EmptyFlareCase, BearCarving,
      RescueWhistle, WildfireMap, PlushSnake, ThinIceSign, StormGlassPhoto, SnowGlobe, ToyHarpoon]
