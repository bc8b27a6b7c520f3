"any.attributes"() {
  a_array = [1, 2 : i32, 2.500000e+00, unit, "s", f32],
  b_dictionary = {"needs quotes" = -3 : i8, plain},
  c_strings = ["a\22b\\\0A\C3\A9", "typed" : i32],
  d_symbols = [@a, @a::@"b c"::@d],
  e_integers = [true, 255 : ui8, -1 : si16, 7 : index, -170141183460469231731687303715884105728 : i128, 0 : i0],
  f_floats = [1.000000e-01 : f32, 0.333333343 : f32, 0xFF800000 : f32, -0.000000e+00 : bf16, 1.500000e+00 : f8E4M3FN],
  g_arrays = [array<i1: true, false>, array<i64>, array<f32: 1.000000e+00>],
  h_dense = [dense<[[1, 2], [3, -4]]> : tensor<2x2xi4>, dense<5.000000e-01> : vector<8xf16>, dense<> : tensor<0xi8>],
  i_dense = [dense<[true, false, true]> : tensor<3xi1>, dense<true> : tensor<9xi1>, dense<(1,2)> : tensor<complex<i8>>],
  j_strings = dense<[["a"], ["b"]]> : tensor<2x1x!any.string>,
  k_sparse = sparse<[[0, 1], [1, 0]], [3, 4]> : tensor<2x2xi32>,
  l_text = [affine_map<(d0)[s0] -> (d0 + s0)>, #any.thing<"x">, strided<[?, 1], offset: 2>]
} : () -> ()
"any.types"() {
  a_scalars = [i1, si3, ui64, index, bf16, f16, f64, f80, f128, none, complex<f32>, tuple<i8, tuple<>>],
  b_tensors = [tensor<f32>, tensor<?x3xi8, "enc">, tensor<*xf32>, vector<2x[4]xf32>],
  c_memrefs = [memref<?xf32>, memref<2xf32, strided<[2]>, 3>, memref<*xf32>, memref<*xf32, 1 : i32>],
  d_functions = [() -> (), (i1, i8) -> i1, () -> (() -> i1)],
  e_quantized = [!quant.uniform<u8:f32, 5.000000e-01:3>, !quant.uniform<i8<-127:127>:f32:1, {1.000000e+00,2.000000e+00:1}>]
} : () -> ()
