! Present arrays reach CONTIGUOUS dummies in place, though gfortran would copy them. Others are still copied.
! GCC 12 crashes when it copies an absent argument, so it cannot give the answer.
! flags: -acc
! prints: 6058.0
! prints: 64114.0
! prints: 1378.0 7224.0 2310.0 2896.0 3570.0 17352.0
! prints: 5206.0 6180.0 7182.0 33528.0 9706.0 11160.0
! prints: 1.0 -2.0 2.0 -4.0 3.0 -6.0
! prints: 308.0
module operators
  implicit none
  type :: field
    real(8), pointer :: u(:,:)
  contains
    procedure :: add
  end type
  type :: particle
    real(8) :: x, w
  end type
contains
  subroutine add(self, term, weight)
    class(field), intent(in) :: self
    real(8), contiguous, intent(in) :: term(:,:)
    real(8), contiguous, optional :: weight(:,:)

    !$acc kernels present(self%u, term, weight)
    self%u = self%u + term
    if (present(weight)) self%u = self%u * weight
    !$acc end kernels
  end subroutine

  real(8) function total(a)
    real(8), contiguous :: a(:,:)

    !$acc kernels present(a)
    total = sum(a)
    !$acc end kernels
  end function

  subroutine double(a)
    real(8), contiguous :: a(:)

    !$acc kernels
    a = 2 * a
    !$acc end kernels
  end subroutine

  subroutine increment(a, b)
    real(8), contiguous :: a(:)
    real(8), optional :: b(*)
    integer :: i

    !$acc parallel loop deviceptr(a, b)
    do i = 1, size(a)
      a(i) = a(i) + 1
      if (present(b)) b(i) = a(i)
    end do
  end subroutine

  subroutine step(f, terms, n, weight)
    type(field) :: f
    real(8) :: terms(0:,:,:), result
    integer :: n
    real(8), optional :: weight(:,:)

    if (n > 0) call f%add(weight=weight, term=terms(0:n - 1, :, 2)); call f%add(terms(:, :, 1), terms(:, :, 2))
    !$acc host_data use_device(terms)
    call increment(terms(:, 1, 1))
    call increment(terms(:, 2, 1), terms(:, 3, 1))
    !$acc end host_data
    result = total(f%u)
    print '(f0.1)', result
  end subroutine
end module

program contiguous_dummies
  use operators
  implicit none
  real(8), target :: u(4, 3), terms(4, 3, 2), weight(4, 3)
  type(particle), target :: particles(3)
  real(8), pointer :: p(:)
  type(field) :: f
  integer :: i

  u = 1
  terms = reshape([(i, i = 1, 24)], shape(terms))
  weight = 0.5
  f%u => u
  !$acc data copy(u, terms, weight)
  call step(f, terms, 4)
  call step(f, terms, 4, weight)
  !$acc end data

  particles = [(particle(i, -i), i = 1, 3)]
  p => particles%w
  call double(p)
  p => u(2, :)
  call double(p)
  call double(p(3:1:-1))
  call double(p(2:1))
  print '(6(f0.1, :, 1x))', u, particles, sum(terms)
end program
