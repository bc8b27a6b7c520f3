! Arrays, sections, loops and intrinsics.
module heat
  implicit none
  real(8), parameter :: diffusion = 0.1d0
  integer :: steps_taken = 0
contains
  subroutine relax(grid, tolerance, limit)
    real(8), intent(inout) :: grid(:, :)
    real(8), intent(in) :: tolerance
    integer, intent(in), optional :: limit
    real(8), allocatable :: next(:, :)
    integer :: n, m, most
    n = size(grid, 1)
    m = size(grid, 2)
    most = 1000
    if (present(limit)) most = limit
    allocate(next(n, m))
    do while (steps_taken < most)
      next = grid
      next(2:n-1, 2:m-1) = grid(2:n-1, 2:m-1) + diffusion * (grid(:n-2, 2:m-1) + grid(3:, 2:m-1) &
        + grid(2:n-1, :m-2) + grid(2:n-1, 3:) - 4 * grid(2:n-1, 2:m-1))
      steps_taken = steps_taken + 1
      if (maxval(abs(next - grid)) < tolerance) exit
      grid = next
    end do
    where (grid < 0) grid = 0
    deallocate(next)
  end subroutine

  function project(basis, signal) result(weights)
    real, intent(in) :: basis(:, :), signal(:)
    real :: weights(size(basis, 2))
    weights = matmul(transpose(basis), signal) / sqrt(dot_product(signal, signal))
    if (any(weights > 1.0)) weights = weights / sum(weights)
  end function

  subroutine solve(n, lower, diagonal, upper, x)
    integer, intent(in) :: n
    real(8), intent(in) :: lower(n), upper(n)
    real(8), intent(inout) :: diagonal(n), x(n)
    integer :: i
    real(8) :: factor
    do i = 2, n
      factor = lower(i) / diagonal(i - 1)
      diagonal(i) = diagonal(i) - factor * upper(i - 1)
      x(i) = x(i) - factor * x(i - 1)
    end do
    x(n) = x(n) / diagonal(n)
    do i = n - 1, 1, -1
      x(i) = (x(i) - upper(i) * x(i + 1)) / diagonal(i)
    end do
  end subroutine

  subroutine twiddle(z, angle)
    complex, intent(inout) :: z(8)
    real, intent(in) :: angle
    integer :: k
    forall (k = 1:8) z(k) = conjg(z(k)) * cmplx(cos(angle * k), sin(angle * k))
    z = cshift(z, 1) + real(z(1)) ** 2
  end subroutine
end module
