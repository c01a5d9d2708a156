! The clauses of OpenACC that the grammar itself resolves.
! flags: -fopenacc
subroutine clauses(a, n, on)
  real :: a(n), s
  logical :: on, same
  !$acc data pcopyin(readonly: a(:n)) create(zero: s) default(present)
  !$ACC PARALLELLOOP GANGVECTOR(64) REDUCTION(.EQV.:same) IF(on) ASYNC WAIT(DEVNUM:0:QUEUES:1,2)
  do i = 1, n
  end do
  !$acc end parallel
  !$acc kernels loop num_gangs(2) seq device_type(radeon) worker device_type(*) tile(8, *) num_gangs(4) gang(dim:2)
  do i = 1, n
    do j = 1, n
    end do
  end do
  !$acc update self(a(1::2)) if_present
  !$acc end data
  !$acc set device_type(nvidia) default_async(3)
end
