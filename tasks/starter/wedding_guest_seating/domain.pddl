(define (domain robot-domain)
 (:requirements :strips :typing :negative-preconditions :equality)
 (:types guest table)
 (:predicates (at_entrance ?g - guest) (welcomed ?g - guest) (laid ?t - table) (sits_at ?g - guest ?t - table) (seated ?g - guest) (afraid_of ?g - guest ?g2 - guest) (former_partners ?g - guest ?g2 - guest))
 (:action seat
  :parameters (?g - guest ?t - table)
  :precondition (and (at_entrance ?g) (welcomed ?g) (laid ?t))
  :effect (and (sits_at ?g ?t) (seated ?g) (not (at_entrance ?g))))
 (:action move_guest
  :parameters (?g - guest ?from - table ?to - table)
  :precondition (and (sits_at ?g ?from) (laid ?to) (not (= ?from ?to)))
  :effect (and (sits_at ?g ?to) (not (sits_at ?g ?from))))
 (:action lay_table
  :parameters (?t - table)
  :precondition (and (not (laid ?t)))
  :effect (and (laid ?t)))
 (:action welcome
  :parameters (?g - guest)
  :precondition (and (at_entrance ?g))
  :effect (and (welcomed ?g)))
)
