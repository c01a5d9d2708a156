! OpenACC's directives where they cannot stand, or without their ends.
! flags: -fopenacc
subroutine nested(a)
  real :: a(10)
  integer :: i
  !$acc parallel loop
  do i = 1, 10
    ! error: 'update' cannot be inside a compute construct
    !$acc update self(a)
    a(i) = 0
  end do
end

subroutine other_end(a)
  real :: a(10)
  !$acc kernels
  a = 0
  ! error: 'end parallel' cannot end the 'kernels' at line 16
  !$acc end parallel
end

subroutine no_end(a)
  real :: a(10)
  ! error: 'data' has no 'end data' in the same block
  !$acc data copy(a)
  a = 0
end

subroutine no_beginning(a)
  real :: a(10)
  a = 0
  ! error: 'end loop' closes nothing that begins in this block
  !$acc end loop
end

subroutine no_loop(a)
  real :: a(10)
  ! error: 'parallel loop' must be followed by a DO loop with an index
  !$acc parallel loop
  a = 0
end
