! The second host section prints, through a procedure, what its own region has left on the device.
program watcher
  integer :: a(20), i, step
  a = 0
  do step = 1, 3
    !dvm$ region
    !dvm$ hostsection
      print *, 'step', step
    !dvm$ end hostsection
    !dvm$ parallel (i)
    do i = 1, 20
      a(i) = a(i) + step * i
    end do
    !dvm$ hostsection
      call show
    !dvm$ end hostsection
    !dvm$ end region
  end do
contains
  subroutine show
! expect: missing-get-actual a (3)
    print *, a(3)
  end subroutine
end program
