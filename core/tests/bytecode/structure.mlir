func.func @branches(%a: i32, %t: tensor<8xf32>) -> i32 {
  %c = arith.constant true
  cf.br ^late
^early(%x: i32):
  %sum = llvm.add %x, %y overflow<nsw> : i32
  return %sum : i32
^late:
  %y = arith.muli %a, %a : i32
  %s = tensor.extract_slice %t[2] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %p:2 = "any.pair"(%s) <{kept = 1 : i8}> ({
    "any.use"(%y, %a) : (i32, i32) -> ()
  }, {
  }) : (tensor<4xf32>) -> (i32, f32)
  cf.cond_br %c, ^early(%p#0 : i32), ^early(%y : i32)
}
module @graph {
  "any.use"(%later, %later) : (f16, f16) -> () loc(callsite("inner"("a.py":1:2) at fused<"why">["b.py":3:4 to 5:6, "outer"]))
  %later = "any.make"(%later) : (f16) -> f16
}
