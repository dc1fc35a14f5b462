! The handles of mpi_f08 under == and /=, and inside class(*). Prints "ok handles".
! SELECT TYPE cannot name a BIND(C) type, so values come back out of class(*) by TRANSFER.
#define TRY(a, b) \
  if (.not. (a == a .and. a /= b) .or. a == b .or. a /= a) error stop 'wrong comparison'; \
  call hold(a); \
  if (transfer(copy, b) /= a) error stop 'wrong copy'

program handles
  use mpi_f08
  implicit none
  class(*), allocatable :: copy
  type(MPI_Status) :: status, twin
  integer :: count, got(3)

  call MPI_Init()
  TRY(MPI_COMM_WORLD, MPI_COMM_SELF)
  TRY(MPI_INTEGER, MPI_REAL)
  TRY(MPI_ERRORS_RETURN, MPI_ERRORS_ARE_FATAL)
  TRY(MPI_FILE_NULL, MPI_File(5))
  TRY(MPI_GROUP_EMPTY, MPI_GROUP_NULL)
  TRY(MPI_INFO_ENV, MPI_INFO_NULL)
  TRY(MPI_MESSAGE_NO_PROC, MPI_MESSAGE_NULL)
  TRY(MPI_SUM, MPI_MAX)
  TRY(MPI_REQUEST_NULL, MPI_Request(5))
  TRY(MPI_WIN_NULL, MPI_Win(5))

  call MPI_Sendrecv([1, 2], 2, MPI_INTEGER, 0, 7, got, 3, MPI_INTEGER, 0, 7, MPI_COMM_SELF, status)
  call hold(status)
  twin = transfer(copy, twin)
  call MPI_Get_count(twin, MPI_INTEGER, count)
  if (twin%MPI_TAG == 7 .and. count == 2) print '(a)', 'ok handles'
  call MPI_Finalize()

contains

  subroutine hold(value)
    class(*), intent(in) :: value
    class(*), allocatable :: blank

    if (allocated(copy)) then
      if (same_type_as(copy, value)) error stop 'two types are taken for one'
      deallocate(copy)
    end if
    allocate(copy, source=value)
    allocate(blank, mold=value)
    if (.not. same_type_as(blank, value)) error stop 'wrong type'
  end subroutine
end program
