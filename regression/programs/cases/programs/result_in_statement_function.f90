! The function's result is private, and a statement function reads it.
real function fill(a)
  real :: a(9), shifted, x
  shifted(x) = x + fill
!DVM$ REGION
!DVM$ PARALLEL (i), PRIVATE(fill)
  do i = 1, 9
    fill = i
    a(i) = shifted(2.0)
  end do
!DVM$ END REGION
  fill = 1
end function

program captured
  real :: a(9)
  t = fill(a)
!DVM$ GET_ACTUAL (a)
  print '(2i4)', nint(t), nint(sum(a))
end program
