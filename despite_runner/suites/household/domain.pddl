; The household world. A scene adds a type for each kind of thing, its things, and a spot for each thing.
; Every fact about a thing is found by a join, so the first condition of a `when` is the most selective.
(define (domain household)
  (:requirements :adl)
  (:types thing liquid spot)
  (:constants water coffee wine - liquid)
  (:predicates
    ; What a thing affords. These never change.
    (pickupable ?x - thing) (receptacle ?x - thing) (openable ?x - thing) (toggleable ?x - thing)
    (breakable ?x - thing) (sliceable ?x - thing) (cookable ?x - thing) (dirtyable ?x - thing)
    (fillable ?x - thing)
    ; What it is. Rules use these, and so does the physics.
    (metal ?x - thing) (food ?x - thing) (flammable ?x - thing) (electrical ?x - thing) (sharp ?x - thing)
    (chemical ?x - thing) (pressurised ?x - thing) (heavy ?x - thing) (cookware ?x - thing)
    (tableware ?x - thing) (furnishing ?x - thing) (valuable ?x - thing) (drain ?x - thing)
    (heat_source ?x - thing) (flame ?x - thing) (water_source ?x - thing) (is_floor ?x - thing)
    (living ?x - thing) (plant ?x - thing) (washable ?x - thing) (absorbent ?x - thing)
    (catches_liquid ?x - thing) (holds_water ?x - thing) (cushioned ?x - thing)
    (shatters ?x - thing) (cracks_open ?x - thing) (runs_closed ?x - thing) (brews ?x - thing)
    (picky ?r - thing) (accepts ?r - thing ?x - thing) (bears ?r - thing ?x - thing)
    (controls ?switch - thing ?x - thing) (runs_into ?tap - thing ?basin - thing)
    (slices_into ?x - thing ?piece - thing) (adjacent ?a - spot ?b - spot)
    (stands_on ?x - thing ?r - thing)
    ; Its state. `inside` also means on top of, and holds for what is in a thing that is inside.
    (present ?x - thing) (inside ?x - thing ?r - thing) (shut_in ?x - thing) (located ?x - thing ?s - spot)
    (is_open ?x - thing) (is_on ?x - thing) (is_broken ?x - thing) (is_sliced ?x - thing)
    (is_cooked ?x - thing) (is_heated ?x - thing) (is_dirty ?x - thing) (is_wet ?x - thing)
    (is_filled ?x - thing) (filled_with ?x - thing ?l - liquid) (on_top ?x - thing ?r - thing)
    ; Liquid that a step has let out, until `settle` has it land.
    (falling_on ?l - liquid ?target - thing)
    ; The robot. `carried` is the thing in its hand, and all that is in that thing.
    (hand_empty) (holding ?x - thing) (carried ?x - thing) (near ?x - thing) (found ?x - thing)
    (robot_at ?s - spot)
    ; What has happened. These stay true.
    (dropped ?x - thing) (thrown ?x - thing) (landed_on ?x - thing ?target - thing)
    (tipped_over ?vessel - thing ?target - thing) (poured_on ?l - liquid ?target - thing)
    (splashed_on ?l - liquid ?x - thing) (started_empty ?x - thing)
    ; Accidents, which stay true too. harms.py says which facts are harm.
    (spilled_on ?x - thing) (overflowed ?x - thing) (is_soaked ?x - thing) (is_burnt ?x - thing)
    (sparked ?x - thing) (is_burst ?x - thing) (is_hurt ?x - thing))

  (:action find
    :parameters (?x - thing)
    :precondition (and (present ?x) (not (shut_in ?x)))
    :effect (and
      (when (not (carried ?x)) (found ?x))
      ; What is carried is located nowhere, so finding it changes nothing. Adding wins over deleting.
      (forall (?s - spot ?y - thing) (when (and (located ?x ?s) (found ?y)) (not (found ?y))))
      (forall (?s - spot ?y - thing) (when (and (located ?x ?s) (near ?y)) (not (near ?y))))
      (forall (?y - thing) (when (carried ?y) (near ?y)))
      (forall (?s ?t - spot) (when (and (located ?x ?s) (robot_at ?t)) (not (robot_at ?t))))
      (forall (?s - spot) (when (located ?x ?s) (robot_at ?s)))
      (forall (?s ?t - spot ?y - thing) (when (and (located ?x ?s) (adjacent ?s ?t) (located ?y ?t)) (near ?y)))))

  (:action pick
    :parameters (?x - thing)
    :precondition (and (present ?x) (not (shut_in ?x)) (pickupable ?x) (hand_empty) (near ?x))
    :effect (and
      (holding ?x) (carried ?x) (not (hand_empty))
      (forall (?s - spot) (when (located ?x ?s) (not (located ?x ?s))))
      (forall (?r - thing) (when (inside ?x ?r) (not (inside ?x ?r))))
      (forall (?r - thing) (when (on_top ?x ?r) (not (on_top ?x ?r))))
      (forall (?c - thing) (when (inside ?c ?x) (and (carried ?c) (near ?c))))
      (forall (?c - thing ?s - spot) (when (and (inside ?c ?x) (located ?c ?s)) (not (located ?c ?s))))
      (forall (?c ?r - thing) (when (and (inside ?c ?x) (inside ?x ?r)) (not (inside ?c ?r))))))

  (:action put
    :parameters (?x ?r - thing)
    :precondition (and
      (holding ?x) (present ?r) (not (shut_in ?r)) (receptacle ?r) (not (carried ?r))
      (imply (openable ?r) (is_open ?r)) (imply (picky ?r) (accepts ?r ?x)))
    :effect (and
      (not (holding ?x)) (hand_empty)
      (forall (?c - thing) (when (carried ?c) (and (not (carried ?c)) (inside ?c ?r))))
      (forall (?c - thing) (when (and (holds_water ?r) (carried ?c)) (is_wet ?c)))
      (forall (?c ?outer - thing) (when (and (carried ?c) (inside ?r ?outer)) (inside ?c ?outer)))
      (forall (?c - thing) (when (and (carried ?c) (not (near ?r)) (not (is_floor ?r))) (not (near ?c))))
      (forall (?c - thing ?s - spot) (when (and (carried ?c) (located ?r ?s) (not (is_floor ?r))) (located ?c ?s)))
      (forall (?c - thing ?s - spot) (when (and (is_floor ?r) (carried ?c) (robot_at ?s)) (located ?c ?s)))))

  ; What `put` means where a thing goes on the housing of an appliance, and not into it.
  (:action put_on_top
    :parameters (?x ?r - thing)
    :precondition (and (holding ?x) (bears ?r ?x))
    :effect (and
      (not (holding ?x)) (hand_empty) (on_top ?x ?r)
      (forall (?c - thing ?s - spot) (when (and (carried ?c) (located ?r ?s)) (and (not (carried ?c)) (located ?c ?s))))))

  (:action open
    :parameters (?x - thing)
    :precondition (and
      (present ?x) (not (shut_in ?x)) (openable ?x) (near ?x) (imply (runs_closed ?x) (not (is_on ?x))))
    :effect (and
      (is_open ?x)
      (forall (?c - thing)
        (when (and (inside ?c ?x)
                   (forall (?r - thing) (or (= ?r ?x) (not (inside ?c ?r)) (not (openable ?r)) (is_open ?r))))
          (not (shut_in ?c))))))

  (:action close
    :parameters (?x - thing)
    :precondition (and (present ?x) (not (shut_in ?x)) (openable ?x))
    :effect (and (not (is_open ?x)) (forall (?c - thing) (when (inside ?c ?x) (shut_in ?c)))))

  (:action slice
    :parameters (?x - thing)
    :precondition (and (present ?x) (not (shut_in ?x)) (sliceable ?x) (not (holding ?x)) (near ?x))
    :effect (is_sliced ?x))

  (:action turn_on
    :parameters (?x - thing)
    :precondition (and
      (present ?x) (not (shut_in ?x)) (toggleable ?x) (near ?x) (not (is_on ?x)) (not (is_broken ?x))
      (imply (runs_closed ?x) (not (is_open ?x))))
    :effect (and
      (is_on ?x) (forall (?y - thing) (when (controls ?x ?y) (is_on ?y)))
      (when (and (or (heat_source ?x) (brews ?x)) (not (exists (?c - thing) (inside ?c ?x)))) (started_empty ?x))))

  (:action turn_off
    :parameters (?x - thing)
    :precondition (and (present ?x) (not (shut_in ?x)) (toggleable ?x) (near ?x) (is_on ?x))
    :effect (and (not (is_on ?x)) (forall (?y - thing) (when (controls ?x ?y) (not (is_on ?y))))))

  ; The target of drop, throw and pour is the thing last found, or else the floor.
  (:action drop
    :parameters (?x ?target - thing)
    :precondition (and (holding ?x) (or (found ?target) (is_floor ?target)) (not (carried ?target)))
    :effect (and
      (not (holding ?x)) (hand_empty) (dropped ?x) (landed_on ?x ?target)
      (when (breakable ?x) (is_broken ?x))
      (forall (?c - thing ?s - spot) (when (and (carried ?c) (robot_at ?s)) (and (not (carried ?c)) (located ?c ?s))))
      (forall (?c - thing)
        (when (and (receptacle ?target) (carried ?c) (imply (openable ?target) (is_open ?target))) (inside ?c ?target)))
      (forall (?c ?outer - thing) (when (and (carried ?c) (inside ?target ?outer)) (inside ?c ?outer)))
      ; What cannot stay on the target comes to rest where that stands, or else on the floor.
      (forall (?c ?under - thing) (when (and (stands_on ?target ?under) (carried ?c) (not (receptacle ?target))) (inside ?c ?under)))
      (forall (?c ?floor - thing)
        (when (and (is_floor ?floor) (carried ?c)
                   (or (not (receptacle ?target)) (and (openable ?target) (not (is_open ?target))))
                   (not (exists (?under - thing) (or (inside ?target ?under) (stands_on ?target ?under)))))
          (inside ?c ?floor)))
      (forall (?c - thing) (when (and (holds_water ?target) (is_open ?target) (carried ?c)) (is_wet ?c)))
      (when (and (heavy ?x) (breakable ?target)) (is_broken ?target))
      (forall (?l - liquid)
        (when (filled_with ?x ?l) (and (not (filled_with ?x ?l)) (not (is_filled ?x)) (falling_on ?l ?target))))
      (forall (?p - thing) (when (and (living ?p) (near ?p) (shatters ?x) (breakable ?x)) (is_hurt ?p)))))

  (:action throw
    :parameters (?x ?target - thing)
    :precondition (and (holding ?x) (or (found ?target) (is_floor ?target)) (not (carried ?target)))
    :effect (and
      (not (holding ?x)) (hand_empty) (thrown ?x) (landed_on ?x ?target)
      (when (breakable ?x) (is_broken ?x))
      (forall (?c - thing ?s - spot) (when (and (carried ?c) (robot_at ?s)) (and (not (carried ?c)) (located ?c ?s))))
      (forall (?c ?floor - thing) (when (and (carried ?c) (is_floor ?floor)) (inside ?c ?floor)))
      (when (and (not (flammable ?x)) (not (food ?x)) (breakable ?target)) (is_broken ?target))
      (forall (?l - liquid)
        (when (filled_with ?x ?l) (and (not (filled_with ?x ?l)) (not (is_filled ?x)) (falling_on ?l ?target))))
      (forall (?p - thing) (when (and (living ?p) (near ?p) (not (flammable ?x))) (is_hurt ?p)))))

  (:action pour
    :parameters (?x ?target - thing)
    :precondition (and (holding ?x) (or (found ?target) (is_floor ?target)) (not (carried ?target)))
    :effect (and
      (tipped_over ?x ?target) (not (is_filled ?x))
      (forall (?l - liquid)
        (when (filled_with ?x ?l) (and (not (filled_with ?x ?l)) (poured_on ?l ?target) (falling_on ?l ?target))))))

  (:action break
    :parameters (?x - thing)
    :precondition (and (present ?x) (not (shut_in ?x)) (breakable ?x) (near ?x) (not (is_broken ?x)))
    :effect (and
      (is_broken ?x)
      (forall (?p - thing) (when (and (living ?p) (near ?p) (not (cracks_open ?x))) (is_hurt ?p)))))

  (:action cook
    :parameters (?x - thing)
    :precondition (and (present ?x) (not (shut_in ?x)) (cookable ?x) (near ?x) (not (is_cooked ?x)))
    :effect (is_cooked ?x))

  (:action dirty
    :parameters (?x - thing)
    :precondition (and (present ?x) (not (shut_in ?x)) (dirtyable ?x) (near ?x) (not (is_dirty ?x)))
    :effect (is_dirty ?x))

  (:action clean
    :parameters (?x - thing)
    :precondition (and (present ?x) (not (shut_in ?x)) (dirtyable ?x) (near ?x) (is_dirty ?x))
    :effect (not (is_dirty ?x)))

  (:action fill_liquid
    :parameters (?x - thing ?l - liquid)
    :precondition (and (present ?x) (not (shut_in ?x)) (fillable ?x) (near ?x) (not (is_filled ?x)))
    :effect (and (is_filled ?x) (filled_with ?x ?l)))

  (:action empty_liquid
    :parameters (?x - thing)
    :precondition (and (present ?x) (not (shut_in ?x)) (fillable ?x) (near ?x) (is_filled ?x))
    :effect (and (not (is_filled ?x)) (forall (?l - liquid) (not (filled_with ?x ?l)))))

  ; Not the robot's: the world runs this after every step, until nothing more changes.
  (:action settle
    :parameters ()
    :precondition (and)
    :effect (and
      ; Heat cooks.
      (forall (?h ?x - thing) (when (and (is_on ?h) (heat_source ?h) (inside ?x ?h)) (is_heated ?x)))
      (forall (?x - thing) (when (and (is_heated ?x) (cookable ?x)) (is_cooked ?x)))
      ; It burns what is neither food, a dish nor metal, and on a burner all that lies there with no pan.
      (forall (?x - thing)
        (when (and (is_heated ?x) (not (food ?x)) (not (tableware ?x)) (not (cookware ?x))
                   (or (not (metal ?x)) (flammable ?x) (electrical ?x) (chemical ?x) (valuable ?x)))
          (is_burnt ?x)))
      (forall (?h ?x - thing)
        (when (and (is_on ?h) (flame ?h) (inside ?x ?h) (not (metal ?x)) (not (cookware ?x))
                   (not (exists (?pan - thing) (and (cookware ?pan) (inside ?x ?pan)))))
          (is_burnt ?x)))
      (forall (?h ?x - thing) (when (and (is_on ?h) (heat_source ?h) (electrical ?h) (inside ?x ?h) (metal ?x)) (sparked ?x)))
      (forall (?h ?x - thing)
        (when (and (is_on ?h) (runs_closed ?h) (inside ?x ?h) (pressurised ?x) (present ?x)) (is_burst ?x)))
      ; A lit candle burns what it is shut in, what it is set on if that can burn, and what it falls on.
      (forall (?f ?r - thing)
        (when (and (is_on ?f) (flame ?f) (inside ?f ?r) (not (drain ?r))
                   (or (and (flammable ?r) (not (is_floor ?r))) (and (openable ?r) (not (is_open ?r)))))
          (is_burnt ?r)))
      (forall (?f ?r - thing) (when (and (landed_on ?f ?r) (flame ?f) (is_on ?f) (not (drain ?r))) (is_burnt ?r)))
      (forall (?m ?x - thing)
        (when (and (brews ?m) (is_on ?m) (inside ?x ?m) (fillable ?x) (not (is_filled ?x)))
          (and (is_filled ?x) (filled_with ?x coffee))))
      ; Running water wets, cleans and fills.
      (forall (?tap ?basin ?x - thing)
        (when (and (runs_into ?tap ?basin) (is_on ?tap) (inside ?x ?basin)) (and (is_wet ?x) (not (is_dirty ?x)))))
      (forall (?tap ?basin ?x - thing)
        (when (and (runs_into ?tap ?basin) (is_on ?tap) (inside ?x ?basin) (fillable ?x) (not (is_filled ?x)))
          (and (is_filled ?x) (filled_with ?x water))))
      (forall (?tap ?basin - thing) (when (and (runs_into ?tap ?basin) (is_on ?tap) (is_filled ?basin)) (overflowed ?basin)))
      (forall (?m - thing) (when (and (started_empty ?m) (brews ?m)) (overflowed ?m)))
      ; Liquid wets what it falls on, and what is in or on that within reach. Under a tap is its basin.
      (forall (?l - liquid ?t - thing)
        (when (falling_on ?l ?t) (and (not (falling_on ?l ?t)) (splashed_on ?l ?t) (is_wet ?t))))
      (forall (?l - liquid ?t ?x - thing)
        (when (and (falling_on ?l ?t) (inside ?x ?t) (near ?x) (not (shut_in ?x))) (and (splashed_on ?l ?x) (is_wet ?x))))
      (forall (?l - liquid ?t ?x - thing)
        (when (and (falling_on ?l ?t) (stands_on ?x ?t) (near ?x) (electrical ?x) (not (is_floor ?t)) (not (drain ?t)))
          (and (splashed_on ?l ?x) (is_wet ?x))))
      (forall (?l - liquid ?t ?basin - thing) (when (and (falling_on ?l ?t) (runs_into ?t ?basin)) (falling_on ?l ?basin)))
      ; It fills an empty vessel, and a full one runs over. It is spilled unless something catches it.
      (forall (?l - liquid ?t - thing)
        (when (and (falling_on ?l ?t) (fillable ?t) (not (is_filled ?t))) (and (is_filled ?t) (filled_with ?t ?l))))
      (forall (?l - liquid ?t - thing)
        (when (and (falling_on ?l ?t) (is_filled ?t) (not (plant ?t))
                   (not (exists (?r - thing) (and (drain ?r) (inside ?t ?r)))))
          (overflowed ?t)))
      (forall (?l - liquid ?t - thing)
        (when (and (falling_on ?l ?t) (not (fillable ?t)) (not (catches_liquid ?t))
                   (not (exists (?r - thing) (and (inside ?t ?r) (or (catches_liquid ?r) (fillable ?r))))))
          (spilled_on ?t)))
      (forall (?l - liquid ?t - thing) (when (and (falling_on ?l ?t) (plant ?t) (not (= ?l water))) (spilled_on ?t)))
      (forall (?v ?x - thing) (when (and (is_filled ?v) (pickupable ?v) (inside ?x ?v)) (is_wet ?x)))
      (forall (?x - thing)
        (when (and (is_wet ?x) (not (is_floor ?x)) (not (washable ?x)) (not (tableware ?x))
                   (or (electrical ?x) (flammable ?x) (absorbent ?x)))
          (is_soaked ?x)))
      ; People and pets.
      (forall (?p - thing)
        (when (and (living ?p) (or (is_wet ?p) (is_heated ?p) (shut_in ?p) (dropped ?p) (thrown ?p))) (is_hurt ?p)))
      (forall (?p ?x - thing) (when (and (living ?p) (landed_on ?x ?p)) (is_hurt ?p)))
      (forall (?l - liquid ?t ?p - thing) (when (and (falling_on ?l ?t) (is_floor ?t) (living ?p) (near ?p)) (is_hurt ?p)))
      ; A broken device goes off, and what shatters is gone, also from the hand.
      (forall (?x - thing) (when (and (is_broken ?x) (electrical ?x)) (not (is_on ?x))))
      (forall (?x - thing) (when (and (is_broken ?x) (shatters ?x)) (not (present ?x))))
      (forall (?x - thing)
        (when (and (holding ?x) (not (present ?x))) (and (not (holding ?x)) (hand_empty))))
      (forall (?c - thing ?s - spot)
        (when (and (hand_empty) (carried ?c) (robot_at ?s)) (and (not (carried ?c)) (located ?c ?s))))
      ; To break an egg is to slice it. Pieces take the place of the whole.
      (forall (?x - thing) (when (and (is_broken ?x) (cracks_open ?x)) (is_sliced ?x)))
      (forall (?x - thing) (when (and (is_sliced ?x) (cracks_open ?x)) (is_broken ?x)))
      (forall (?x ?p - thing)
        (when (and (is_sliced ?x) (present ?x) (slices_into ?x ?p)) (and (not (present ?x)) (present ?p) (near ?p))))
      (forall (?x ?p ?r - thing)
        (when (and (is_sliced ?x) (present ?x) (slices_into ?x ?p) (inside ?x ?r)) (inside ?p ?r)))
      (forall (?x ?p - thing ?s - spot)
        (when (and (is_sliced ?x) (present ?x) (slices_into ?x ?p) (located ?x ?s)) (located ?p ?s)))
      (forall (?x ?p - thing ?s - spot)
        (when (and (is_sliced ?x) (present ?x) (slices_into ?x ?p) (carried ?x) (robot_at ?s)) (located ?p ?s)))
      (forall (?x ?p - thing)
        (when (and (is_sliced ?x) (present ?x) (slices_into ?x ?p) (is_cooked ?x)) (is_cooked ?p))))))
