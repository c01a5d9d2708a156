! Directives among declarations, and lines that only look like directives.
! flags: -fopenacc
module data
  real :: a(8)
! error: in a module, 'declare' cannot have 'copyout'
!$acc declare copyout(a)
! error: 'missing' is not declared
!$acc declare create(missing)
! error: no COMMON block /absent/ is declared here
!$acc declare create(/absent/)
! error: 'routine' must name its procedure, or stand among the declarations of a procedure or its interface
!$acc routine seq
end module

subroutine two_entries(a)
  real :: a(8)
! error: 'declare' cannot stand in a procedure with an ENTRY, an alternate return, or a statement that dvm cannot read
!$acc declare copy(a)
  a = 1
entry second(a)
! warning: this is a comment: a directive must have its line to itself
  a = 2 !$acc wait
! warning: this is a comment: a blank must follow the sentinel of a directive
!$accwait
end subroutine

subroutine views(thing, text, a)
  use openacc
  type plain
    real, pointer :: p(:)
  end type
  class(plain) :: thing
  character(4) :: text
  real :: a(8)
! error: 'host_data' cannot list 'thing', which is polymorphic or has no constant length
!$acc host_data use_device(thing)
!$acc end host_data
! error: 'text' is not a logical scalar
!$acc update self(a) if(text)
! error: this call is not supported, as its argument is not a whole variable or component
  call acc_attach(thing%p(1:2))
end subroutine

! The user's compiler reports this index.
subroutine undeclared_index(a)
  implicit none
  real :: a(8)
  do i = 1, 8
    a(i) = 1
  end do
end subroutine

subroutine in_block()
  block
    real :: work(4)
! error: 'declare' is supported in a BLOCK only if that always runs to its END BLOCK, on a line of its own
    !$acc declare create(work)
    work = 0
    if (work(1) > 0) return
  end block
end subroutine
