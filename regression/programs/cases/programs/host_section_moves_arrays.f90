! A host section may give the region's arrays other memory, also those that only a called procedure names.
module weights
  real(8), allocatable :: weight(:)
contains
  real(8) function weighed(i)
    weighed = weight(i)
  end function
  subroutine grow(n)
    if (allocated(weight)) deallocate (weight)
    allocate (weight(20 + n), source=real(n, 8))
  end subroutine
end module

program host_section_moves_arrays
  use weights
  real(8), allocatable :: u(:), w(:), t(:), spare(:)
  allocate (u(20), w(20))
  u = 1; w = 0
  call grow(0)
  do n = 1, 4
    allocate (t(20))
!DVM$ REGION LOCAL(t)
!DVM$ PARALLEL (i)
    do i = 1, 20
      t(i) = w(i) + i
      u(i) = u(i) + t(i)
    end do
!DVM$ HOSTSECTION
!DVM$ GET_ACTUAL (u)
    w = cshift(u, 1)
!DVM$ ACTUAL (w)
    deallocate (t)
    call grow(n)
    call move_alloc(u, spare)
    call move_alloc(w, u)
    call move_alloc(spare, w)
!DVM$ END HOSTSECTION
!DVM$ PARALLEL (i)
    do i = 1, 20
      u(i) = u(i) + w(i) * weighed(i)
    end do
!DVM$ END REGION
  end do
!DVM$ GET_ACTUAL (u)
  print *, sum(u), u(1)
end
