! Starts a program's declarations with one of the three bindings: -DMPIFH, -DUSEMPI or -DF08.
#if defined(F08)
  use mpi_f08
  use mpi_f08_ext
  implicit none
#define HANDLE(kind) type(kind)
#elif defined(USEMPI)
  use mpi
  use mpi_ext
  implicit none
#define HANDLE(kind) integer
#else
  implicit none
  include 'mpif.h'
#define HANDLE(kind) integer
#endif
