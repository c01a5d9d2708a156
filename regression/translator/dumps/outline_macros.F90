! The outline where macros have changed the lines, and where a module is not known.
#define NX 10
#define TWICE(x) x = 1; x = 2
subroutine fill(a, n)
  use unknown
  real :: a(NX, n)
  a(NX - 1, 2) = max(NX, n) + max(3, n) ! a comment
  if (n > NX) a(1, 1) = NX
  TWICE(a(1, 1))
  call put(a(1, foreign), last=n)
end
