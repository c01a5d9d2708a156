C Compute constructs among labelled loops that share their ends, and
C with branches, blocks and associations around their loops.
C flags: -fopenacc -std=legacy
      program flow
      implicit none
      integer n, m
      parameter (n = 12, m = 7)
      type grid
        integer last
        real*8 u(n,m)
      end type
      type(grid) g
      real*8 a(n,m), b(n,m), t, change
      integer i, j, k, pass
      a = reshape([(mod(3*i, 17)/8d0, i = 1, n*m)], [n, m])
      b = 0
      g%u = 1
      g%last = n - 1

      do 10 k = 1, 2
      do 10 j = 1, m
!$acc parallel loop
      do 10 i = 1, n
        if (i .eq. j) goto 10
        b(i,j) = b(i,j) + k*a(i,j)
   10 continue

!$acc kernels
      do 20 j = 2, m
      do 20 i = 1, n
   20 b(i,j) = b(i,j) + b(i,j-1)/4
      pass = 0
   30 pass = pass + 1
      select case (pass)
      case (1)
        do i = 1, n
          a(i,1) = a(i,1) + pass
        end do
      case default
        a(:,2) = a(:,2)*pass
      end select
      if (pass .lt. 3) goto 30
      associate (u => g%u, last => g%last, col => a(:,3))
        block
!$acc loop independent
          do i = 2, last
            u(i,2) = u(i,1) + col(i)
          end do
        end block
        u(:,3) = col
      end associate
      change = 1
      do while (change .gt. 0.05d0)
        change = 0
        do j = 1, m
          do i = 1, n
            t = a(i,j)/2
            change = max(change, abs(t))
            a(i,j) = t
          end do
        end do
      end do
!$acc end kernels
      print '(2i4, 2es18.9)', pass, i, t, change

!$acc parallel loop gang
      rows: do j = 1, m
        if (j .eq. 2) cycle rows
        block
          real*8 total
          total = 0
!$acc loop vector reduction(+:total)
          cells: do i = 1, n
            if (mod(i, 3) .eq. 0) cycle cells
            total = total + b(i,j)
          end do cells
          a(1,j) = total
        end block
      end do rows
      print '(3es18.9)', sum(a), sum(b), sum(g%u)
      end
