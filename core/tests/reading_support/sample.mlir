#map = affine_map<(d0) -> (d0)>
!row = tensor<4xf32>
module @sample attributes {my.note = "a \"quoted\" } brace"} {
  func.func @main(%x: !row {my.name = "x"}, %n: index, %go: i1) -> (!row, f32) {
    %w = arith.constant dense_resource<weights> : !row
    %half = arith.constant 5.0e-01 : f32 loc(#here)
    %y = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%x : !row) outs(%w : !row) {
    ^bb0(%in: f32, %out: f32):
      %p = arith.mulf %in, %half fastmath<fast> : f32
      linalg.yield %p : f32
    } -> !row
    %sum:2 = scf.for %i = %n to %n step %n iter_args(%a = %half, %b = %y) -> (f32, !row) {
      %e = tensor.extract %b[%i] : !row
      %s = tensor.extract_slice %b[%i] [2] [1] : !row to tensor<2xf32>
      scf.yield %e, %b : f32, !row
    }
    %g = "my.generic"(%sum#0, %sum#1) <{sizes = array<i32: 1, 2>}> ({
    ^entry(%q: tuple<i1, f16>):
      "my.end"(%q) : (tuple<i1, f16>) -> ()
    }) {flag} : (f32, !row) -> f32
    %u = my.custom [%g, %n] with(%k = %g, %l = %half) mode(fast) {
      my.inner %k, %l
    } : f32
    cf.cond_br %go, ^done(%u : f32), ^again
  ^again:
    %r:2 = call @main(%y, %n, %go) : (!row, index, i1) -> (!row, f32)
    cf.br ^done(%r#1 : f32)
  ^done(%result: f32):
    return %y, %result : !row, f32
  }
}
#here = loc(callsite("f"("a.py":1:2) at "b.py":3:4))
{-#
  dialect_resources: { builtin: { weights: "0x040000000000803F0000004000004040000080BF" } }
#-}
