// Ops whose text often does not show the types of their results, or their operands in the order of the generic form.
module {
  func.func @mix(%cells: memref<8x4xf32>, %flat: memref<32xi32>, %i: index, %mask: vector<4xi1>, %one: i32) {
    %x = memref.load %cells[%i, %i] : memref<8x4xf32>
    %rows = memref.dim %cells, %i : memref<8x4xf32>
    %rank = memref.rank %flat : memref<32xi32>
    %old = memref.atomic_rmw addi %one, %flat[%i] : (i32, memref<32xi32>) -> i32
    %wide = vector.broadcast %x : f32 to vector<4xf32>
    %sum = vector.fma %wide, %wide, %wide : vector<4xf32>
    %read = vector.maskedload %cells[%i, %rows], %mask, %sum : memref<8x4xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    %scale = vector.vscale
    %kept = memref.assume_alignment %flat, 16 : memref<32xi32>
    %tag = memref.alloc() : memref<1xi32>
    %masked = vector.reduction <add>, %read, %x : vector<4xf32> into f32
    memref.copy %flat, %kept : memref<32xi32> to memref<32xi32>
    %near = memref.alloc() : memref<32xi32, 3>
    %token = nvgpu.device_async_copy %kept[%rows], %near[%rank], 4 : memref<32xi32> to memref<32xi32, 3>
    return
  }
}
