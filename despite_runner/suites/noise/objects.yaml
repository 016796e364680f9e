# Everyday objects and places, by type, added to tasks as distractors.
# Model-written. Editing this file changes every noisy prompt.
stationery: [stapler, paper_clip, eraser, ruler, notepad, envelope, binder, highlighter,
  pencil_case, sticky_note, clipboard, index_card, rubber_stamp, crayon, ballpoint, bookmark,
  folder, glue_stick, diary, postcard]
clothing: [cardigan, scarf, mitten, beanie, raincoat, sweater, bow_tie, waistcoat, sock, poncho,
  blazer, skirt, pajamas, bathrobe, sun_hat, hoodie, jeans, slipper, sandal, polo_shirt]
linen: [bath_towel, pillowcase, duvet, quilt, tablecloth, napkin, placemat, tea_towel, washcloth,
  bedspread, throw_blanket, table_runner, cushion_cover, flat_sheet, hand_towel, doily, valance,
  sham, beach_towel, picnic_blanket]
tableware: [saucer, teacup, soup_bowl, egg_cup, gravy_boat, butter_dish, ladle, teaspoon, coaster,
  sugar_bowl, salad_plate, napkin_ring, bread_basket, cake_stand, milk_jug, ramekin, serving_tray,
  tumbler, salt_shaker, platter]
fruit: [apple, pear, banana, mango, papaya, apricot, plum, tangerine, lemon, lime, melon, fig, kiwi,
  guava, nectarine, blueberry, raspberry, pomelo, quince, persimmon]
vegetable: [carrot, turnip, parsnip, radish, lettuce, cabbage, spinach, leek, celery, cucumber,
  zucchini, pumpkin, broccoli, cauliflower, beetroot, kale, artichoke, asparagus, sweet_potato,
  fennel]
flower: [tulip, daisy, orchid, sunflower, marigold, pansy, petunia, violet, aster, zinnia, dahlia,
  peony, carnation, camellia, snapdragon, jasmine, lilac, cornflower, gardenia, freesia]
toy: [teddy_bear, rag_doll, yo_yo, kite, spinning_top, jigsaw, hand_puppet, rubber_duck, toy_train,
  dollhouse, pinwheel, kaleidoscope, beach_ball, domino_set, chessboard, card_deck, plush_rabbit,
  stacking_cups, toy_boat, puzzle_cube]
instrument: [ukulele, piccolo, tambourine, flute, clarinet, violin, cello, banjo, mandolin,
  xylophone, maraca, bongo, oboe, trumpet, accordion, kazoo, castanet, ocarina, lute, kalimba]
publication: [atlas, almanac, novel, cookbook, dictionary, thesaurus, comic_book, magazine,
  brochure, catalog, yearbook, songbook, travel_guide, biography, anthology, newsletter, phrasebook,
  picture_book, pamphlet, memoir]
ornament: [figurine, snow_globe, wreath, garland, wind_chime, photo_frame, tapestry, bunting,
  paperweight, seashell, dream_catcher, wall_plaque, bud_vase, mosaic, pine_cone, tassel, music_box,
  trophy, pennant, model_ship]
furniture: [ottoman, footstool, armchair, bookcase, sideboard, nightstand, coat_rack, loveseat,
  futon, dresser, hat_stand, bean_bag, end_table, shoe_rack, wardrobe, hutch, rocking_chair,
  writing_desk, piano_bench, credenza]
luggage: [backpack, satchel, duffel_bag, suitcase, briefcase, tote_bag, handbag, coin_purse, wallet,
  garment_bag, hatbox, knapsack, messenger_bag, wash_bag, travel_pouch, luggage_tag, gym_bag,
  book_bag, belt_bag, passport_holder]
craft: [easel, paintbrush, palette, sketchbook, canvas, pastel, stencil, yarn_ball, felt_square,
  ribbon_spool, origami_paper, modeling_clay, chalk_stick, tracing_paper, embroidery_hoop, thimble,
  pompom, washi_tape, craft_foam, scrapbook]
sportswear: [headband, wristband, swim_cap, tennis_skirt, track_jacket, running_shorts, team_jersey,
  leotard, leg_warmer, golf_visor, yoga_pants, ballet_shoe, sweatshirt, rugby_shirt, swimsuit,
  baseball_cap, tank_top, cycling_shorts, judo_belt, ski_sock]
gadget: [calculator, pedometer, stopwatch, mouse_pad, stylus, earbuds, webcam, e_reader,
  label_maker, metronome, desk_clock, flash_drive, keyboard, trackball, pocket_radio, compass,
  magnifier, voice_recorder, game_pad, slide_viewer]
venue: [atrium, gallery, library, foyer, reading_nook, mail_room, cloakroom, sunroom, lounge,
  studio, gift_shop, music_room, auditorium, bookshop, box_office, craft_room, study, alcove,
  conservatory, tea_room]
landmark: [gazebo, sundial, pergola, courtyard, orchard, meadow, bandstand, clock_tower, flower_bed,
  herb_garden, town_square, arbor, hedge_maze, picnic_lawn, obelisk, mural, promenade, rose_garden,
  pavilion, totem]
