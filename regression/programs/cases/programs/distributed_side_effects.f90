! An assignment to a distributed element has its side effects on every process, and has them once.
! ranks: 1 3
program side_effects
  integer, parameter :: n = 9
  integer :: u(n), v(n), total
!DVM$ DISTRIBUTE u(BLOCK)
!DVM$ ALIGN v(i) WITH u(i)
  k = 0
  j = 0
  do i = 1, n
    u(i) = next(k)
    v(next(j)) = i
  end do
  do 10 i = 1, n
10 if (i > 2) v(i) = u(n + 1 - i) + indirectly(k)
  total = 0
!DVM$ REGION
!DVM$ PARALLEL (i) ON u(i), REDUCTION(SUM(total))
  do i = 1, n
    total = total + (i + k) * u(i) + i * v(i)
  end do
!DVM$ END REGION
  print *, k, j, total
end

function next(k)
  call advance(k)
  next = k
end

function indirectly(k)
  indirectly = next(k)
end

subroutine advance(k)
  k = k + 1
end
