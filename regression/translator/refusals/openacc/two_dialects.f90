! flags: -fopenacc
subroutine both(a)
  real :: a(8)
!$acc update self(a)
! error: one source cannot have both DVMH and OpenACC directives; the first of OpenACC is at line 4
!DVM$ ACTUAL (a)
end subroutine
