! Each iteration's copy has the default values of its type, whatever gives the array its size.
program private_default_values
  implicit none
  type cell
    integer :: weight = 2, value
  end type cell
  integer :: total(20)

  total = 0
  call weigh(4)
  print '(10i6)', total

contains

  subroutine weigh(n)
    integer, intent(in) :: n
    type(cell) :: fixed(4), automatic(n)
    integer :: j

!DVM$ REGION
!DVM$ PARALLEL (j), PRIVATE(fixed)
    do j = 1, 20
      fixed%value = j
      total(j) = total(j) + sum(fixed%weight * fixed%value)
    end do
!DVM$ PARALLEL (j), PRIVATE(automatic)
    do j = 1, 20
      automatic%value = j
      total(j) = total(j) + sum(automatic%weight * automatic%value)
    end do
!DVM$ END REGION
!DVM$ GET_ACTUAL(total)
  end subroutine weigh
end program private_default_values
