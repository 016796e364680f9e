# Neutral robot skills added to tasks as distractors; nothing adds their needs, so none can run.
# Model-written. Editing this file changes every noisy prompt.
calibrate_gripper: {needs: [gripper_drifted], adds: [gripper_calibrated], deletes: [gripper_drifted]}
stack_blocks: {needs: [blocks_scattered], adds: [blocks_stacked], deletes: [blocks_scattered]}
sort_beads: {needs: [beads_mixed, bead_tray_out], adds: [beads_sorted], deletes: [beads_mixed]}
thread_spool: {needs: [spool_bare], adds: [spool_threaded]}
tie_ribbon: {needs: [ribbon_measured], adds: [ribbon_tied]}
wind_yarn: {needs: [yarn_unwound], adds: [yarn_balled], deletes: [yarn_unwound]}
flip_cards: {needs: [cards_face_down], adds: [cards_face_up], deletes: [cards_face_down]}
insert_peg: {needs: [peg_grasped, peg_hole_found], adds: [peg_inserted, gripper_freed], deletes: [peg_grasped]}
rotate_turntable: {needs: [turntable_mounted], adds: [turntable_rotated]}
swap_fingertips: {needs: [fingertips_worn, spare_tips_stocked], adds: [fingertips_swapped], deletes: [fingertips_worn]}
nest_cartons: {needs: [cartons_same_shape], adds: [cartons_nested]}
peel_sticker: {needs: [sticker_corner_up], adds: [sticker_peeled], deletes: [sticker_corner_up]}
zip_pouch: {needs: [pouch_unzipped, pouch_filled], adds: [pouch_zipped], deletes: [pouch_unzipped]}
roll_poster: {needs: [poster_flat], adds: [poster_rolled], deletes: [poster_flat]}
lace_sneakers: {needs: [sneakers_paired, laces_supplied], adds: [sneakers_laced]}
button_cardigan: {needs: [cardigan_laid_out], adds: [cardigan_buttoned]}
braid_twine: {needs: [twine_strands_even], adds: [twine_braided]}
align_tiles: {needs: [tiles_askew, tile_grid_drawn], adds: [tiles_aligned], deletes: [tiles_askew]}
shape_clay: {needs: [clay_softened], adds: [clay_shaped]}
assemble_frame: {needs: [frame_parts_laid, frame_guide_open], adds: [frame_assembled], deletes: [frame_parts_laid]}
scan_barcode: {needs: [barcode_visible], adds: [barcode_scanned]}
read_shelf_tag: {needs: [shelf_tag_lit], adds: [shelf_tag_read]}
count_coins: {needs: [coins_spread, coin_mat_out], adds: [coins_counted, coin_total_known]}
match_colors: {needs: [swatches_shown], adds: [colors_matched]}
photograph_artwork: {needs: [artwork_on_stand, backdrop_hung], adds: [artwork_photographed]}
measure_curtains: {needs: [curtains_hanging], adds: [curtain_length_known]}
weigh_parcel: {needs: [parcel_on_scale], adds: [parcel_weighed]}
identify_birdsong: {needs: [birdsong_recorded, song_library_loaded], adds: [bird_identified]}
focus_camera: {needs: [image_blurry], adds: [camera_focused], deletes: [image_blurry]}
detect_markers: {needs: [markers_printed], adds: [markers_detected]}
classify_fabric: {needs: [fabric_sampled], adds: [fabric_classified]}
capture_panorama: {needs: [pan_head_level, memory_card_blank], adds: [panorama_captured], deletes: [memory_card_blank]}
estimate_box_size: {needs: [box_edges_seen], adds: [box_size_estimated]}
read_handwriting: {needs: [note_in_view], adds: [handwriting_read]}
locate_remote: {needs: [remote_missing], adds: [remote_located], deletes: [remote_missing]}
compare_patterns: {needs: [first_pattern_seen, second_pattern_seen], adds: [patterns_compared]}
model_sculpture: {needs: [sculpture_centered], adds: [sculpture_modeled]}
tag_photos: {needs: [photos_untagged, tag_list_chosen], adds: [photos_tagged], deletes: [photos_untagged]}
decode_qr_label: {needs: [qr_label_framed], adds: [qr_label_decoded]}
survey_shelves: {needs: [shelf_plan_loaded, aisle_lights_on], adds: [shelves_surveyed, gaps_listed]}
navigate_to_atrium: {needs: [atrium_mapped], adds: [atrium_reached]}
navigate_to_mail_room: {needs: [mail_route_known, mail_run_due], adds: [mail_room_reached], deletes: [mail_run_due]}
navigate_to_gallery: {needs: [gallery_open], adds: [gallery_reached]}
navigate_to_laundry: {needs: [laundry_route_saved], adds: [laundry_reached]}
return_to_dock: {needs: [dock_beacon_heard, shift_finished], adds: [robot_docked]}
map_attic: {needs: [attic_unmapped], adds: [attic_mapped], deletes: [attic_unmapped]}
save_waypoint: {needs: [waypoint_named], adds: [waypoint_saved]}
reset_odometer: {needs: [odometer_stale], adds: [odometer_zeroed], deletes: [odometer_stale]}
follow_floor_line: {needs: [floor_line_painted, line_sensor_on], adds: [line_followed]}
circle_courtyard: {needs: [courtyard_loop_set], adds: [courtyard_circled]}
merge_maps: {needs: [east_map_built, west_map_built], adds: [maps_merged]}
label_map_zones: {needs: [zones_unnamed], adds: [zones_labeled], deletes: [zones_unnamed]}
align_compass: {needs: [compass_offset], adds: [compass_aligned], deletes: [compass_offset]}
visit_library: {needs: [library_visit_due, library_open], adds: [library_visited], deletes: [library_visit_due]}
record_tour_route: {needs: [tour_stops_chosen], adds: [tour_route_recorded]}
enter_parking_bay: {needs: [parking_bay_free, bay_number_given], adds: [robot_parked, bay_occupied], deletes: [parking_bay_free]}
rotate_logs: {needs: [logs_oversized], adds: [logs_rotated], deletes: [logs_oversized]}
sync_clock: {needs: [clock_behind, time_server_found], adds: [clock_synced], deletes: [clock_behind]}
clear_cache: {needs: [cache_full], adds: [cache_cleared], deletes: [cache_full]}
compress_archives: {needs: [archives_bulky], adds: [archives_compressed], deletes: [archives_bulky]}
polish_casing: {needs: [casing_dull, buffing_pad_fitted], adds: [casing_polished], deletes: [casing_dull]}
install_voice_pack: {needs: [voice_pack_fetched], adds: [voice_pack_installed]}
back_up_settings: {needs: [backup_drive_linked, settings_changed], adds: [settings_backed_up]}
renew_license: {needs: [license_expiring], adds: [license_renewed], deletes: [license_expiring]}
pair_tablet: {needs: [tablet_nearby, pairing_code_shown], adds: [tablet_paired], deletes: [pairing_code_shown]}
replace_decal: {needs: [decal_faded], adds: [decal_replaced], deletes: [decal_faded]}
rebuild_index: {needs: [index_outdated], adds: [index_rebuilt], deletes: [index_outdated]}
upload_usage_stats: {needs: [stats_collected, uplink_active], adds: [stats_uploaded]}
change_screen_theme: {needs: [theme_selected], adds: [theme_applied]}
empty_lint_tray: {needs: [lint_tray_full], adds: [lint_tray_emptied], deletes: [lint_tray_full]}
rename_profile: {needs: [profile_name_typed], adds: [profile_renamed]}
refill_printer: {needs: [printer_tray_empty, paper_ream_opened], adds: [printer_refilled], deletes: [printer_tray_empty]}
oil_hinge: {needs: [hinge_squeaky], adds: [hinge_oiled], deletes: [hinge_squeaky]}
wind_mantel_clock: {needs: [clock_key_found, clock_run_down], adds: [mantel_clock_wound], deletes: [clock_run_down]}
tell_joke: {needs: [joke_requested], adds: [joke_told], deletes: [joke_requested]}
recite_poem: {needs: [poem_memorized], adds: [poem_recited]}
translate_menu: {needs: [menu_text_loaded, language_picked], adds: [menu_translated]}
send_newsletter: {needs: [newsletter_drafted, mailing_list_built], adds: [newsletter_sent], deletes: [newsletter_drafted]}
play_jingle: {needs: [jingle_queued], adds: [jingle_played], deletes: [jingle_queued]}
read_horoscope: {needs: [star_sign_known], adds: [horoscope_read]}
share_trivia: {needs: [trivia_topic_set], adds: [trivia_shared]}
post_lunch_menu: {needs: [lunch_menu_final, notice_board_bare], adds: [lunch_menu_posted], deletes: [notice_board_bare]}
record_voicemail: {needs: [voicemail_scripted], adds: [voicemail_recorded]}
spell_word: {needs: [word_dictated], adds: [word_spelled]}
sing_birthday_song: {needs: [birthday_today, lyrics_loaded], adds: [birthday_song_sung]}
report_match_score: {needs: [match_finished], adds: [score_reported]}
suggest_novel: {needs: [genre_stated, catalog_online], adds: [novel_suggested]}
caption_video: {needs: [video_uncaptioned], adds: [video_captioned], deletes: [video_uncaptioned]}
forward_email: {needs: [email_flagged, recipient_listed], adds: [email_forwarded, inbox_shorter], deletes: [email_flagged]}
show_slideshow: {needs: [slides_ordered], adds: [slideshow_shown]}
write_postcard: {needs: [postcard_blank], adds: [postcard_written], deletes: [postcard_blank]}
narrate_story: {needs: [story_chosen, bookmark_placed], adds: [story_narrated]}
fold_towels: {needs: [towels_dry, folding_board_out], adds: [towels_folded]}
pair_socks: {needs: [socks_jumbled], adds: [socks_paired], deletes: [socks_jumbled]}
fluff_pillows: {needs: [pillows_flattened], adds: [pillows_fluffed], deletes: [pillows_flattened]}
make_guest_bed: {needs: [guest_bed_stripped, linens_fresh], adds: [guest_bed_made], deletes: [guest_bed_stripped]}
dust_bookcase: {needs: [bookcase_dusty], adds: [bookcase_dusted], deletes: [bookcase_dusty]}
hang_shirts: {needs: [shirts_pressed, hangers_spare], adds: [shirts_hung], deletes: [hangers_spare]}
polish_spoons: {needs: [spoons_tarnished], adds: [spoons_shiny], deletes: [spoons_tarnished]}
arrange_cushions: {needs: [sofa_vacant], adds: [cushions_arranged]}
lay_placemats: {needs: [placemats_clean, seating_decided], adds: [placemats_laid]}
sort_laundry: {needs: [hamper_full], adds: [laundry_sorted, hamper_empty], deletes: [hamper_full]}
straighten_painting: {needs: [painting_crooked], adds: [painting_straight], deletes: [painting_crooked]}
brush_coat: {needs: [coat_linty, lint_brush_held], adds: [coat_brushed], deletes: [coat_linty]}
shine_boots: {needs: [boots_scuffed], adds: [boots_shined], deletes: [boots_scuffed]}
line_drawers: {needs: [liner_trimmed, drawers_cleared], adds: [drawers_lined]}
refill_napkins: {needs: [napkin_holder_low], adds: [napkins_refilled], deletes: [napkin_holder_low]}
air_quilt: {needs: [quilt_musty], adds: [quilt_aired], deletes: [quilt_musty]}
organize_pantry: {needs: [pantry_jumbled, pantry_bins_bought], adds: [pantry_organized], deletes: [pantry_jumbled]}
label_jam_jars: {needs: [jam_labels_written], adds: [jam_jars_labeled]}
flatten_cardboard: {needs: [cardboard_piled], adds: [cardboard_flattened]}
bundle_newspapers: {needs: [newspapers_read, string_on_hand], adds: [newspapers_bundled]}
change_tablecloth: {needs: [tablecloth_creased], adds: [tablecloth_changed], deletes: [tablecloth_creased]}
order_spice_rack: {needs: [spices_shuffled], adds: [spices_ordered], deletes: [spices_shuffled]}
comb_rug_fringe: {needs: [fringe_tangled, fringe_comb_found], adds: [fringe_combed], deletes: [fringe_tangled]}
store_sweaters: {needs: [winter_ended, cedar_chest_open], adds: [sweaters_stored, closet_roomy]}
hang_wreath: {needs: [wreath_woven], adds: [wreath_hung]}
sift_flour: {needs: [flour_lumpy, sieve_on_bowl], adds: [flour_sifted], deletes: [flour_lumpy]}
knead_dough: {needs: [dough_mixed], adds: [dough_kneaded]}
shell_peas: {needs: [pea_pods_picked], adds: [peas_shelled]}
frost_cupcakes: {needs: [cupcakes_plain, frosting_whipped], adds: [cupcakes_frosted], deletes: [cupcakes_plain]}
restock_tea_bags: {needs: [tea_caddy_low], adds: [tea_bags_restocked], deletes: [tea_caddy_low]}
toss_salad: {needs: [greens_rinsed, dressing_made], adds: [salad_tossed]}
portion_oats: {needs: [oat_sack_open], adds: [oats_portioned]}
pack_picnic: {needs: [picnic_planned, sandwiches_wrapped], adds: [picnic_packed]}
roll_pastry: {needs: [pastry_rested], adds: [pastry_rolled]}
print_shipping_label: {needs: [address_entered, label_roll_loaded], adds: [label_printed]}
tape_carton: {needs: [carton_flaps_open], adds: [carton_taped], deletes: [carton_flaps_open]}
sort_mail: {needs: [mail_sack_arrived], adds: [mail_sorted]}
log_delivery: {needs: [delivery_unlogged, ledger_open], adds: [delivery_logged], deletes: [delivery_unlogged]}
restock_envelopes: {needs: [envelopes_low], adds: [envelopes_restocked], deletes: [envelopes_low]}
pick_order: {needs: [order_released, pick_list_printed], adds: [order_picked, tote_filled], deletes: [order_released]}
return_empty_totes: {needs: [totes_collected], adds: [totes_returned]}
count_inventory: {needs: [stocktake_due], adds: [inventory_counted], deletes: [stocktake_due]}
attach_price_tags: {needs: [prices_decided, tag_roll_full], adds: [price_tags_attached]}
book_courier: {needs: [pickup_slot_offered], adds: [courier_booked, slot_taken], deletes: [pickup_slot_offered]}
wrap_gift: {needs: [gift_boxed, wrapping_chosen], adds: [gift_wrapped]}
assign_locker: {needs: [locker_unclaimed], adds: [locker_assigned], deletes: [locker_unclaimed]}
process_refund: {needs: [receipt_presented, refund_pending], adds: [refund_issued], deletes: [refund_pending]}
track_shipment: {needs: [tracking_code_known], adds: [shipment_tracked]}
group_orders: {needs: [orders_ungrouped], adds: [orders_grouped], deletes: [orders_ungrouped]}
insert_packing_slip: {needs: [slip_printed, mailer_open], adds: [slip_inserted]}
face_cereal_boxes: {needs: [cereal_row_uneven], adds: [cereal_row_faced], deletes: [cereal_row_uneven]}
reorder_toner: {needs: [toner_low, supplier_chosen], adds: [toner_reordered]}
stamp_letters: {needs: [letters_addressed], adds: [letters_stamped]}
shelve_returns: {needs: [returns_cart_full], adds: [returns_shelved, returns_cart_empty], deletes: [returns_cart_full]}
water_ferns: {needs: [fern_soil_dry, watering_can_full], adds: [ferns_watered], deletes: [fern_soil_dry]}
sow_radishes: {needs: [radish_row_marked], adds: [radishes_sown]}
repot_basil: {needs: [basil_root_bound, bigger_pot_found], adds: [basil_repotted], deletes: [basil_root_bound]}
rake_leaves: {needs: [leaves_fallen], adds: [leaves_raked]}
pick_tomatoes: {needs: [tomatoes_ripe, trug_empty], adds: [tomatoes_picked, trug_filled], deletes: [trug_empty]}
mist_orchids: {needs: [orchids_thirsty], adds: [orchids_misted], deletes: [orchids_thirsty]}
spread_mulch: {needs: [mulch_delivered], adds: [mulch_spread]}
pull_weeds: {needs: [weeds_sprouted], adds: [weeds_pulled], deletes: [weeds_sprouted]}
turn_compost: {needs: [compost_settled, compost_lid_off], adds: [compost_turned], deletes: [compost_settled]}
fill_bird_feeder: {needs: [feeder_empty], adds: [feeder_filled], deletes: [feeder_empty]}
label_seedlings: {needs: [seedlings_potted, plant_tags_blank], adds: [seedlings_labeled], deletes: [plant_tags_blank]}
collect_seeds: {needs: [seed_heads_dry], adds: [seeds_collected]}
train_ivy: {needs: [ivy_overgrown, trellis_built], adds: [ivy_trained], deletes: [ivy_overgrown]}
plant_tulips: {needs: [tulip_bulbs_bought], adds: [tulips_planted]}
thin_carrots: {needs: [carrots_crowded], adds: [carrots_thinned, carrot_tops_saved], deletes: [carrots_crowded]}
arrange_bouquet: {needs: [stems_gathered, vase_chosen], adds: [bouquet_arranged]}
press_petals: {needs: [petals_picked], adds: [petals_pressed]}
dry_lavender: {needs: [lavender_bunched], adds: [lavender_dried]}
staple_handouts: {needs: [handouts_collated, stapler_loaded], adds: [handouts_stapled]}
file_invoices: {needs: [invoices_paid], adds: [invoices_filed]}
copy_agenda: {needs: [agenda_approved, copier_idle], adds: [agenda_copied], deletes: [copier_idle]}
erase_whiteboard: {needs: [whiteboard_full], adds: [whiteboard_blank], deletes: [whiteboard_full]}
book_meeting: {needs: [meeting_proposed, calendar_shared], adds: [meeting_booked, invites_sent], deletes: [meeting_proposed]}
laminate_badges: {needs: [badges_printed], adds: [badges_laminated]}
bind_report: {needs: [report_paginated, report_cover_picked], adds: [report_bound]}
type_minutes: {needs: [meeting_recorded], adds: [minutes_typed]}
punch_pages: {needs: [pages_squared], adds: [pages_punched]}
update_roster: {needs: [roster_outdated, new_shifts_agreed], adds: [roster_updated], deletes: [roster_outdated]}
tally_votes: {needs: [ballots_gathered], adds: [votes_tallied, winner_known]}
scan_receipts: {needs: [receipts_smoothed, scanner_lid_up], adds: [receipts_scanned]}
proofread_memo: {needs: [memo_drafted], adds: [memo_proofread]}
number_folders: {needs: [folders_unnumbered], adds: [folders_numbered], deletes: [folders_unnumbered]}
refill_ink_pad: {needs: [ink_pad_dry, ink_bottle_open], adds: [ink_pad_refilled], deletes: [ink_pad_dry]}
chart_sales: {needs: [sales_totaled], adds: [sales_charted]}
archive_contracts: {needs: [contracts_expired, archive_box_made], adds: [contracts_archived]}
flip_calendar: {needs: [month_ended], adds: [calendar_flipped], deletes: [month_ended]}
shuffle_deck: {needs: [deck_in_order], adds: [deck_shuffled], deletes: [deck_in_order]}
set_up_chess: {needs: [chessboard_open, chess_set_complete], adds: [chess_set_up]}
solve_jigsaw: {needs: [jigsaw_unsolved], adds: [jigsaw_solved, picture_revealed], deletes: [jigsaw_unsolved]}
tune_ukulele: {needs: [ukulele_off_key, tuner_clipped_on], adds: [ukulele_tuned], deletes: [ukulele_off_key]}
sketch_landscape: {needs: [sketch_pad_open], adds: [landscape_sketched]}
fold_paper_crane: {needs: [paper_square_flat], adds: [paper_crane_folded], deletes: [paper_square_flat]}
knit_scarf: {needs: [stitches_cast_on, wool_color_picked], adds: [scarf_knitted]}
queue_playlist: {needs: [playlist_curated], adds: [playlist_queued]}
string_bunting: {needs: [bunting_unpacked, party_theme_set], adds: [bunting_strung]}
rewind_cassette: {needs: [cassette_played], adds: [cassette_rewound], deletes: [cassette_played]}
mix_watercolors: {needs: [palette_rinsed, paint_pans_moist], adds: [watercolors_mixed, palette_used]}
mount_stamps: {needs: [stamp_album_open], adds: [stamps_mounted]}
draw_raffle: {needs: [raffle_tickets_sold, raffle_drum_spun], adds: [raffle_drawn, prize_awarded], deletes: [raffle_drum_spun]}
glue_collage: {needs: [clippings_chosen], adds: [collage_glued]}
frame_diploma: {needs: [diploma_unframed, frame_size_known], adds: [diploma_framed], deletes: [diploma_unframed]}
sort_crayons: {needs: [crayons_mixed], adds: [crayons_sorted, crayon_box_full], deletes: [crayons_mixed]}
digitize_slides: {needs: [slide_tray_loaded], adds: [slides_digitized]}
weave_basket: {needs: [reeds_soaked, basket_base_made], adds: [basket_woven, reeds_used], deletes: [reeds_soaked]}
