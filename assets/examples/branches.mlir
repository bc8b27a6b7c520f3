// How many steps of the Collatz rule take a number to 1.
func.func @collatz(%start: i64) -> i32 {
  %none = arith.constant 0 : i32
  %step = arith.constant 1 : i32
  %one = arith.constant 1 : i64
  cf.br ^test(%start, %none : i64, i32)
^test(%n: i64, %steps: i32):
  %goes_on = arith.cmpi ugt, %n, %one : i64
  cf.cond_br %goes_on, ^choose, ^done
^choose:
  %is_odd = arith.trunci %n : i64 to i1
  cf.cond_br %is_odd, ^odd, ^even
^odd:
  %grown = func.call @triple_plus_one(%n) : (i64) -> i64
  cf.br ^count(%grown : i64)
^even:
  %half = arith.shrui %n, %one : i64
  cf.br ^count(%half : i64)
^count(%next: i64):
  %more = arith.addi %steps, %step : i32
  cf.br ^test(%next, %more : i64, i32)
^done:
  return %steps : i32
}

func.func private @triple_plus_one(%n: i64) -> i64 {
  %one = arith.constant 1 : i64
  %three = arith.constant 3 : i64
  %tripled = arith.muli %n, %three : i64
  %result = arith.addi %tripled, %one : i64
  return %result : i64
}
