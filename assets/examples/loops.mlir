// The largest of the rows' sums, counting only the elements above a threshold.
func.func @best_row(%matrix: memref<64x128xf32>, %threshold: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = arith.constant 64 : index
  %columns = arith.constant 128 : index
  %zero = arith.constant 0.0 : f32
  %lowest = arith.negf %threshold : f32
  %best = scf.for %row = %c0 to %rows step %c1 iter_args(%so_far = %lowest) -> (f32) {
    %total = scf.for %column = %c0 to %columns step %c1 iter_args(%sum = %zero) -> (f32) {
      %element = memref.load %matrix[%row, %column] : memref<64x128xf32>
      %counts = arith.cmpf ogt, %element, %threshold : f32
      %next = scf.if %counts -> (f32) {
        %more = arith.addf %sum, %element : f32
        scf.yield %more : f32
      } else {
        scf.yield %sum : f32
      }
      scf.yield %next : f32
    }
    %larger = arith.maximumf %so_far, %total : f32
    scf.yield %larger : f32
  }
  return %best : f32
}
