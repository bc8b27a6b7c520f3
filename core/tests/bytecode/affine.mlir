"any.maps"() {
  a = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d1)>],
  b = affine_map<(d0, d1)[s0] -> (-d0, (d0 + s0) floordiv 2 - 1, d0 - d1 * 3)>,
  c = affine_set<(d0)[s0] : (d0 - s0 >= 0, d0 mod 2 == 0)>,
  d = memref<2x?xf8E5M2, strided<[?, 1], offset: 4>>
} : () -> ()
