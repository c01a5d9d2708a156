! A function of another file reads the array that is being assigned, and must see its old values throughout.
program function_reads_target
  use fields
  use operations
  real :: b(8)
  a = 1; b = 2
!DVM$ REGION
  a = plus_first(b)
!DVM$ END REGION
!DVM$ GET_ACTUAL
  print *, a
end
