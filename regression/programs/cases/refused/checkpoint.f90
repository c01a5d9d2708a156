! Checkpoints are not implemented.
program checkpoint
  real :: a(8)
!DVM$ DISTRIBUTE a(BLOCK)
! refuse: CP_SAVE
!DVM$ CP_SAVE 'state'
end program checkpoint
