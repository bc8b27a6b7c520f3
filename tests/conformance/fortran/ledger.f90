! Derived types, pointers, polymorphism, strings and output.
module ledger
  implicit none
  type :: entry
    character(len=12) :: label = ''
    integer :: cents = 0
    type(entry), pointer :: next => null()
  end type
  type :: account
    type(entry), pointer :: first => null()
    real, allocatable :: rates(:)
  contains
    procedure :: balance
  end type
  type, extends(account) :: savings
    logical :: locked = .false.
  end type
contains
  integer function balance(self)
    class(account), intent(in) :: self
    type(entry), pointer :: at
    balance = 0
    at => self%first
    do while (associated(at))
      balance = balance + at%cents
      at => at%next
    end do
  end function

  subroutine book(self, label, cents)
    class(account), intent(inout) :: self
    character(len=*), intent(in) :: label
    integer, value :: cents
    type(entry), pointer :: new
    select type (self)
    type is (savings)
      if (self%locked .and. cents < 0) return
    end select
    allocate(new)
    new%label = trim(adjustl(label)) // '.'
    new%cents = cents
    new%next => self%first
    self%first => new
  end subroutine

  function grade(cents) result(text)
    integer, intent(in) :: cents
    character(len=:), allocatable :: text
    select case (cents)
    case (:-1)
      text = 'owing'
    case (0)
      text = 'even'
    case default
      text = repeat('+', min(cents / 100, 5))
    end select
  end function

  recursive integer function divisor(a, b) result(d)
    integer, intent(in) :: a, b
    d = a
    if (b /= 0) d = divisor(b, mod(a, b))
  end function
end module

program report
  use ledger
  implicit none
  type(savings) :: own
  integer :: month, totals(12)
  own%rates = [0.01, 0.02, 0.04]
  do month = 1, 12
    call book(own, ' rent', -month * 10)
    totals(month) = own%balance()
  end do
  do concurrent (month = 1:12)
    totals(month) = totals(month) * 2
  end do
  print '(a, i6)', grade(totals(12)), count(totals < 0), divisor(totals(1), 12)
  if (index(own%first%label, 'rent') > 0) write (*, *) minloc(totals), own%rates(2:)
end program
