! Older habits: common blocks, jumps, explicit shapes, procedures as arguments and formatted files.
subroutine forces(n, position, mass, force)
  implicit none
  integer :: n, i, j, k
  double precision :: position(3, n), mass(n), force(3, n), gap(3), distance, gravity, softening
  common /constants/ gravity, softening
  force = 0d0
  do i = 1, n - 1
    do j = i + 1, n
      distance = softening
      do k = 1, 3
        gap(k) = position(k, j) - position(k, i)
        distance = distance + gap(k) ** 2
      end do
      if (distance > 1d6) cycle
      gap = gravity * mass(i) * mass(j) * gap / (distance * sqrt(distance))
      force(:, i) = force(:, i) + gap
      force(:, j) = force(:, j) - gap
    end do
  end do
end subroutine

double precision function root(f, low, high)
  implicit none
  double precision, external :: f
  double precision :: low, high
  integer, save :: calls = 0
  calls = calls + 1
10 root = (low + high) / 2
  if (abs(high - low) < 1d-9) goto 20
  if (sign(1d0, f(root)) == sign(1d0, f(low))) then
    low = root
  else
    high = root
  end if
  goto 10
20 return
end function

subroutine order(n, keys)
  implicit none
  integer :: n, keys(*), i, j, key
  do i = 2, n
    key = keys(i)
    do j = i - 1, 1, -1
      if (iand(keys(j), 255) <= iand(key, 255)) exit
      keys(j + 1) = keys(j)
    end do
    keys(j + 1) = key
  end do
end subroutine

program orbits
  implicit none
  integer, parameter :: n = 16
  double precision :: position(3, n), speed(3, n), mass(n), force(3, n), gravity, softening
  common /constants/ gravity, softening
  integer :: step, status
  data mass /n * 1d0/
  gravity = 6.674d-11
  softening = epsilon(gravity)
  call random_number(position)
  speed = 0
  open (unit=7, file='orbits.txt', iostat=status)
  if (status /= 0) stop 1
  do step = 1, 100
    call forces(n, position, mass, force)
    speed = speed + force / spread(mass, 1, 3)
    position = position + speed
    if (modulo(step, 10) == 0) write (7, '(i4, 3f10.4)') step, sum(position, dim=2) / n
  end do
  close (7)
end program
