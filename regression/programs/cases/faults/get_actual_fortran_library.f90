! gfortran's library reads each array, in a call of its own.
module uses
  implicit none
contains
  subroutine use(found, unpacked, shifts, trimmed, searched)
    real(8) :: found(10, 10), unpacked(10, 10), c(10, 10)
    integer :: shifts(10), i, k(2)
    character(4) :: trimmed(100), searched(100)
    logical :: m(10, 10)
    m = .true.
    ! expect: missing-get-actual found
    k = findloc(found, 7d0, mask=m)
    ! expect: missing-get-actual unpacked
    c = unpack([(1d0, i=1, 100)], .not. m, unpacked)
    ! expect: missing-get-actual shifts
    c = cshift(c, shifts, 1)
    print *, k, c(1, 1)
    ! expect: missing-get-actual trimmed (3)
    print *, trim(trimmed(3))
    ! expect: missing-get-actual searched (3)
    print *, index(searched(3), 'ew')
  end subroutine
end module

program p
  use uses
  implicit none
  real(8) :: found(100), unpacked(100), listed(3)
  integer :: i, shifts(10)
  character(4) :: trimmed(100), searched(100)
  namelist /state/ listed
  found = 0; unpacked = 0; listed = 0; shifts = 0; trimmed = 'old'; searched = 'old'
!DVM$ REGION
!DVM$ PARALLEL (i)
  do i = 1, 100
    found(i) = i
    unpacked(i) = i
    trimmed(i) = 'new'
    searched(i) = 'new'
    if (i <= 10) shifts(i) = 1
    if (i <= 3) listed(i) = i
  end do
!DVM$ END REGION
  call use(found, unpacked, shifts, trimmed, searched)
  ! expect: missing-get-actual listed (1:3)
  write (*, nml=state)
end
