C Fixed form: declared COMMON, openacc_lib.h, and an assumed-size array
C in host_data.
C flags: -fopenacc
C prints: 7 10 13 16 19 22 25 28
C prints: 56
      program old
      implicit real*8 (a-h,o-z)
      include 'openacc_lib.h'
      parameter (n=8)
      common /blk/ a(n), c, k
!$acc declare create(/blk/)
      dimension w(n,2)
!$acc routine(f) seq
      sq(x) = x*x
      do 10 i=1,n
        a(i) = i
   10 continue
      c = 2
      k = 3
*$ACC UPDATE DEVICE(/blk/)
c$acc parallel loop
      do 20 i=1,n
        a(i) = f(i) + sq(c)
   20 continue
!$acc update host(a)
      print '(8i3)', nint(a)
      w = 1
      call acc_copyin(w(1,1), 8*2*n)
      call sub(w, n)
      call acc_copyout(w)
      print '(i3)', nint(sum(w))
      end
      function f(i)
      implicit real*8 (a-h,o-z)
!$acc routine
      parameter (n=8)
      common /blk/ a(n), c, k
!$acc declare create(/blk/)
      f = a(i)*k
      end
      subroutine sub(w, n)
      real*8 w(n,*)
!$acc host_data use_device(w)
      do 5 j=1,2
      call inner(w(1,j), n)
    5 continue
!$acc end host_data
!$acc host_data use_device(w)
!$acc parallel loop deviceptr(w)
      do i=1,n
        w(i,2) = w(i,2)+1
      end do
!$acc end host_data
      end
      subroutine inner(v, n)
      real*8 v(n)
!$acc data deviceptr(v)
!$acc kernels
      do i=1,n
        v(i) = v(i)*3
      end do
!$acc end kernels
!$acc end data
      end
