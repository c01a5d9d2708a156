! What generated Fortran uses: dvmh_host.h, dvmh_fortran.h, and intrinsics under names that no user's name hides.
! The user's compiler makes a module file of it, which dvm caches. It has no code.
module dvmh_intrinsics
  intrinsic :: allocated, any, associated, digits, int, lbound, loc, max, min, present, shape, sign, size, sizeof
  intrinsic :: cmplx, logical, merge, mod, real, storage_size, ubound
end module

module dvmh_host
  use, intrinsic :: iso_c_binding, only: c_char, c_long, c_ptr, dvmh_int_kind => c_int, dvmh_point => c_f_pointer
  use dvmh_intrinsics, only: dvmh_allocated => allocated, dvmh_any => any, dvmh_associated => associated, &
    dvmh_digits => digits, dvmh_int => int, dvmh_lbound => lbound, dvmh_loc => loc, dvmh_max => max, &
    dvmh_min => min, dvmh_present => present, dvmh_shape => shape, dvmh_sign => sign, dvmh_size => size, &
    dvmh_mod => mod, dvmh_sizeof => sizeof, dvmh_storage_size => storage_size, dvmh_ubound => ubound, &
    dvmh_cmplx => cmplx, dvmh_logical => logical, dvmh_merge => merge, dvmh_real => real
  implicit none
  private :: c_char, c_long, c_ptr

  integer(c_long), parameter :: dvmh_unknown = -9223372036854775807_c_long - 1
  integer, parameter, private :: max_depth = 15
  ! In each object file, dvm renames this symbol to that of the source's own tables.
  character(kind=c_char), bind(C, name='dvmh_this_unit') :: dvmh_unit

  type, bind(C) :: dvmh_tile
    integer(c_long) :: worker
    integer(c_long) :: first(max_depth), end(max_depth), step(max_depth)
    integer(dvmh_int_kind) :: vectorize
    type(c_ptr) :: partials
  end type

  ! Each has an interface of its own: gfortran forgets the VALUE attributes of an abstract one after the first call.
  interface
    subroutine dvmh_region_end() bind(C)
    end subroutine

    subroutine dvmh_step_end() bind(C)
    end subroutine

    subroutine dvmh_local_objects_end() bind(C)
    end subroutine

    subroutine dvmh_step_control(step) bind(C)
      import
      integer(dvmh_int_kind), value :: step
    end subroutine

    subroutine dvmh_region_pause(section) bind(C)
      import
      integer(dvmh_int_kind), value :: section
    end subroutine

    subroutine dvmh_region_resume() bind(C)
    end subroutine

    subroutine dvmh_step_on_host() bind(C)
    end subroutine

    subroutine dvmh_region_rebind(words) bind(C)
      import
      type(c_ptr), value :: words
    end subroutine

    subroutine dvmh_shared_scalar(address, bytes) bind(C)
      import
      integer(c_long), value :: address, bytes
    end subroutine

    subroutine dvmh_assign_on_all(begins) bind(C)
      import
      integer(dvmh_int_kind), value :: begins
    end subroutine

    subroutine dvmh_data_directive(unit, number, words) bind(C)
      import
      character(kind=c_char), intent(in) :: unit
      integer(dvmh_int_kind), value :: number
      type(c_ptr), value :: words
    end subroutine

    subroutine dvmh_push_data(unit, number, words) bind(C)
      import
      character(kind=c_char), intent(in) :: unit
      integer(dvmh_int_kind), value :: number
      type(c_ptr), value :: words
    end subroutine

    subroutine dvmh_pop_data() bind(C)
    end subroutine

    subroutine dvmh_device_addresses(unit, number, words, addresses) bind(C)
      import
      character(kind=c_char), intent(in) :: unit
      integer(dvmh_int_kind), value :: number
      type(c_ptr), value :: words
      integer(c_long) :: addresses(*)
    end subroutine

    subroutine dvmh_region_begin(unit, number, words) bind(C)
      import
      character(kind=c_char), intent(in) :: unit
      integer(dvmh_int_kind), value :: number
      type(c_ptr), value :: words
    end subroutine

    subroutine dvmh_interval_begin(unit, interval, label) bind(C)
      import
      character(kind=c_char), intent(in) :: unit
      integer(dvmh_int_kind), value :: interval
      integer(c_long), value :: label
    end subroutine

    subroutine dvmh_interval_end(unit, interval) bind(C)
      import
      character(kind=c_char), intent(in) :: unit
      integer(dvmh_int_kind), value :: interval
    end subroutine

    subroutine dvmh_saved_objects(count, words) bind(C)
      import
      integer(c_long), value :: count
      type(c_ptr), value :: words
    end subroutine

    subroutine dvmh_local_objects_begin(count, words) bind(C)
      import
      integer(c_long), value :: count
      type(c_ptr), value :: words
    end subroutine

    ! INTENT(IN) would let the compiler assume that the addresses among the words do not escape.
    subroutine dvmh_put(count, words) bind(C)
      import
      integer(c_long), value :: count
      integer(c_long) :: words(*)
    end subroutine

    subroutine dvmh_pad(total) bind(C)
      import
      integer(c_long), value :: total
    end subroutine

    type(c_ptr) function dvmh_take_words() bind(C)
      import
    end function

    subroutine dvmh_step_prepare(step) bind(C)
      import
      integer(dvmh_int_kind), value :: step
    end subroutine

    integer(dvmh_int_kind) function dvmh_step_begin(words) bind(C)
      import
      type(c_ptr), value :: words
    end function

    integer(dvmh_int_kind) function dvmh_next_tile(tile) bind(C)
      import
      type(dvmh_tile) :: tile
    end function

    subroutine dvmh_private_begin(number, address) bind(C)
      import
      integer(dvmh_int_kind), value :: number
      integer(c_long), value :: address
    end subroutine

    subroutine dvmh_private_end(tile, number, address) bind(C)
      import
      type(dvmh_tile), intent(in) :: tile
      integer(dvmh_int_kind), value :: number
      integer(c_long), value :: address
    end subroutine

    subroutine dvmh_refuse_team() bind(C)
    end subroutine

    type(c_ptr) function dvmh_partial(tile, number) bind(C)
      import
      type(dvmh_tile), intent(in) :: tile
      integer(dvmh_int_kind), value :: number
    end function

    integer(dvmh_int_kind) function dvmh_step_next() bind(C)
      import
    end function

    subroutine dvmh_local_part(variable, words) bind(C)
      import
      integer(dvmh_int_kind), value :: variable
      integer(c_long) :: words(*)
    end subroutine

    integer(c_long) function dvmh_element_number(unit, use, array, lowers, subscripts) bind(C)
      import
      character(kind=c_char), intent(in) :: unit
      integer(dvmh_int_kind), value :: use
      integer(c_long), value :: array
      integer(c_long), intent(in) :: lowers(*), subscripts(*)
    end function

    integer(dvmh_int_kind) function dvmh_owns(unit, use, array, lowers, subscripts) bind(C)
      import
      character(kind=c_char), intent(in) :: unit
      integer(dvmh_int_kind), value :: use
      integer(c_long), value :: array
      integer(c_long), intent(in) :: lowers(*), subscripts(*)
    end function

    integer(dvmh_int_kind) function dvmh_join(owns) bind(C)
      import
      integer(dvmh_int_kind), value :: owns
    end function

    subroutine dvmh_leave() bind(C)
    end subroutine

    integer(c_long) function dvmh_opaque(value) bind(C)
      import
      integer(c_long), value :: value
    end function

    integer(dvmh_int_kind) function dvmh_runs_owner_code() bind(C)
      import
    end function

    subroutine dvmh_reserve_only(on) bind(C)
      import
      integer(dvmh_int_kind), value :: on
    end subroutine

    integer(dvmh_int_kind) function dvmh_get_total_num_procs() bind(C)
      import
    end function

    integer(dvmh_int_kind) function dvmh_get_num_proc_axes() bind(C)
      import
    end function

    integer(dvmh_int_kind) function dvmh_get_num_procs(axis) bind(C)
      import
      integer(dvmh_int_kind), value :: axis
    end function

    ! These take gfortran's own descriptors, and so have no BIND(C).
    subroutine dvmh_borrow(unit, use, section)
      import
      integer(c_long), value :: unit
      integer(dvmh_int_kind), value :: use
      type(*), target :: section(..)
    end subroutine

    subroutine dvmh_point_like(pointer, original, address)
      import
      integer(c_long), value :: pointer, address
      type(*), target :: original(..)
    end subroutine

    type(c_ptr) function dvmh_contiguous_address(section, pointer, first)
      import
      type(*), target :: section(..)
      type(*), target, optional :: pointer(..)
      integer(c_long), optional :: first
    end function

    subroutine dvmh_give_back(unit, use)
      import
      integer(c_long), value :: unit
      integer(dvmh_int_kind), value :: use
    end subroutine

    subroutine dvmh_copy(unit, use, to, from)
      import
      integer(c_long), value :: unit
      integer(dvmh_int_kind), value :: use
      type(*), target :: to(..), from(..)
    end subroutine
  end interface
end module
