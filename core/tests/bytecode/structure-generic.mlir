"builtin.module"() ({
  "func.func"() <{function_type = (i32, tensor<8xf32>) -> i32, sym_name = "branches"}> ({
  ^bb0(%arg0: i32, %arg1: tensor<8xf32>):
    %1 = "arith.constant"() <{value = true}> : () -> i1
    "cf.br"()[^bb2] : () -> ()
  ^bb1(%2: i32):  // 2 preds: ^bb2, ^bb2
    %3 = "llvm.add"(%2, %4) <{overflowFlags = 1 : i32}> : (i32, i32) -> i32
    "func.return"(%3) : (i32) -> ()
  ^bb2:  // pred: ^bb0
    %4 = "arith.muli"(%arg0, %arg0) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32
    %5 = "tensor.extract_slice"(%arg1) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, static_offsets = array<i64: 2>, static_sizes = array<i64: 4>, static_strides = array<i64: 1>}> : (tensor<8xf32>) -> tensor<4xf32>
    %6:2 = "any.pair"(%5) <{kept = 1 : i8}> ({
      "any.use"(%4, %arg0) : (i32, i32) -> ()
    }, {
    }) : (tensor<4xf32>) -> (i32, f32)
    "cf.cond_br"(%1, %6#0, %4)[^bb1, ^bb1] <{operandSegmentSizes = array<i32: 1, 1, 1>}> : (i1, i32, i32) -> ()
  }) : () -> ()
  "builtin.module"() <{sym_name = "graph"}> ({
    "any.use"(%0, %0) : (f16, f16) -> ()
    %0 = "any.make"(%0) : (f16) -> f16
  }) : () -> ()
}) : () -> ()

