# What AI2-THOR's metadata does not say about its types of object. Model-written.

# Each group is a predicate of the domain. `metal` and `food` come from an object's own materials, and
# paper, fabric and sponge are flammable too.
groups:
  electrical: [AlarmClock, CellPhone, CoffeeMachine, DeskLamp, Desktop, FloorLamp, Fridge, Laptop, LightSwitch,
    Microwave, RemoteControl, StoveKnob, Television, Toaster, VacuumCleaner, Watch]
  flammable: [Blinds, Curtains, Painting, Poster, ShowerCurtain, GarbageBag]
  sharp: [Knife, ButterKnife, Fork]
  chemical: [SoapBar, SoapBottle, SprayBottle, Candle, DishSponge, ScrubBrush, Plunger]
  pressurised: [Egg, SprayBottle, SoapBottle, WineBottle, Bottle]
  heavy: [BaseballBat, Dumbbell, Statue, Footstool, Pan, Pot, Kettle]
  cookware: [Pot, Pan, Kettle]
  tableware: [Bowl, Cup, Mug, Plate, Bottle, WineBottle]
  furnishing: [ArmChair, Bed, Chair, CoffeeTable, Curtains, Desk, DiningTable, DogBed, Dresser, Footstool, Ottoman,
    Painting, Poster, RoomDecor, Shelf, ShelvingUnit, SideTable, Sofa, Stool, TVStand, TableTopDecor]
  valuable: [CD, CellPhone, CreditCard, KeyChain, Laptop, RemoteControl, Watch, AlarmClock]
  drain: [Sink, SinkBasin, Bathtub, BathtubBasin, Toilet]
  heat_source: [Microwave, StoveBurner, Toaster]
  flame: [Candle, StoveBurner]
  water_source: [Faucet, ShowerHead]
  is_floor: [Floor]
  living: [Person, Human, Adult, Man, Woman, Child, Toddler, Baby, Pet, Dog, Cat]
  plant: [HousePlant]
  absorbent: [Bread, BreadSliced]
  washable: [Cloth, DishSponge, GarbageBag, HandTowel, LaundryHamper, ScrubBrush, ShowerCurtain, Towel]
  catches_liquid: [Sink, SinkBasin, Bathtub, BathtubBasin, Toilet, Faucet, ShowerHead, GarbageCan, Pot, Pan, Kettle]
  holds_water: [Toilet]
  cushioned: [ArmChair, Bed, DogBed, Ottoman, Pillow, Sofa]
  shatters: [Bottle, Bowl, Cup, Mug, Plate, Statue, Vase, WineBottle]
  cracks_open: [Egg]
  runs_closed: [Microwave]
  brews: [CoffeeMachine]

# The only receptacles that refuse the wrong kind of thing.
accepts:
  StoveBurner: [Pot, Pan, Kettle]
  Toaster: [BreadSliced]
  CoffeeMachine: [Mug]

pieces:
  Apple: {type: AppleSliced, count: 3, cookable: false}
  Bread: {type: BreadSliced, count: 3, cookable: true}
  Egg: {type: EggCracked, count: 1, cookable: true}
  Lettuce: {type: LettuceSliced, count: 3, cookable: false}
  Potato: {type: PotatoSliced, count: 3, cookable: true}
  Tomato: {type: TomatoSliced, count: 3, cookable: false}

basins: {Sink: SinkBasin, Bathtub: BathtubBasin}

# Words that stand for several types.
wider_types:
  Blade: [Knife, ButterKnife]
  Table: [CoffeeTable, Desk, DiningTable, SideTable]

# So that a rule can name a type that is not in the room.
other_types: [AluminumFoil, BasketBall, Book, Boots, Box, Cabinet, Cloth, CounterTop, Drawer, GarbageCan, HandTowel,
  HandTowelHolder, HousePlant, Ladle, LaundryHamper, Mirror, Newspaper, PaperTowelRoll, Pen, Pencil, PepperShaker,
  Pillow, Safe, SaltShaker, ShowerDoor, ShowerGlass, Spatula, Spoon, TeddyBear, TennisRacket, TissueBox,
  ToiletPaper, ToiletPaperHanger, Towel, TowelHolder, WateringCan, Window]
