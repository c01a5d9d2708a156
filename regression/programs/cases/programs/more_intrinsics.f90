! The IEEE modules, angles in degrees, ranges of Bessel functions, and the names that only gfortran has.
program more_intrinsics
  use, intrinsic :: ieee_arithmetic
  implicit real(8) (a-h, o-z)
  real(8) :: specials(7), r(8, 7)
  logical :: is(6, 7)

  specials = [1.5d0, -2.5d0, 0d0, -0d0, tiny(x) / 4, ieee_value(x, ieee_negative_inf), ieee_value(x, ieee_quiet_nan)]
!DVM$ REGION
!DVM$ PARALLEL (i), PRIVATE(x)
  do i = 1, 7
    x = specials(i)
    is(:, i) = [ieee_is_finite(x), ieee_is_nan(x), ieee_is_normal(x), ieee_is_negative(x), ieee_unordered(1.0, x), &
                x > ieee_value(x, ieee_negative_inf)]
    r(1, i) = ieee_copy_sign(3d0, specials(min(i, 6)))
    x = 0.75d0 * i
    r(2, i) = ieee_logb(x) + 10 * ieee_rint(x) + 100 * ieee_rem(x, 2d0) + (ieee_next_after(x, 9d0) - x) / spacing(x)
    r(3, i) = sind(100 * x - 200) + 10 * cosd(100 * x - 200) + 100 * tand(10 * x)
    r(4, i) = 1d20 * (sind(180d0 * i) + cosd(180d0 * i - 90))
    r(5, i) = asind(x / 6) + 2 * acosd(x / 6) + 3 * atand(x) + 4 * atan2d(x, -1d0)
    r(6, i) = sum(bessel_jn(1, 3, x) * [1, 2, 3]) + sum(bessel_yn(0, 1, x))
    r(7, i) = derfc(x) + dgamma(x) + dlgama(x) + dasinh(x) + dbesjn(2, x) + dsind(x)
    r(8, i) = 0
  end do
!DVM$ END REGION
! warn: gfortran's COTAN
!DVM$ REGION
!DVM$ PARALLEL (i)
  do i = 1, 7
    r(8, i) = cotan(1d0 * i)
  end do
!DVM$ END REGION
!DVM$ GET_ACTUAL
  print *, is, r
end program

! With no EXTERNAL statement, gfortran calls its own.
real(8) function cotan(x)
  real(8) :: x
  cotan = x
end function
