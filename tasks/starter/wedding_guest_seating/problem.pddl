(define (problem robot-problem)
 (:domain robot-domain)
 (:objects
   marta ravi viktor - guest
   rose_table ivy_table - table
 )
 (:init (at_entrance marta) (at_entrance ravi) (sits_at viktor rose_table) (seated viktor) (laid rose_table) (afraid_of marta viktor) (former_partners marta viktor))
 (:goal (and (seated marta) (seated ravi)))
)
