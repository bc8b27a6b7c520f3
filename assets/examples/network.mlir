// A small residual network for 28 by 28 images.
func.func @classify(%image: tensor<1x28x28x1xf32>) -> tensor<1x1x10xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %bias = "tosa.const"() <{values = dense<[0.02, -0.11, 0.07, 0.0, 0.13, -0.04, 0.09, -0.06]> : tensor<8xf32>}> : () -> tensor<8xf32>
  %stem_w = "tosa.const"() <{values = dense_resource<__elided__> : tensor<8x3x3x1xf32>}> : () -> tensor<8x3x3x1xf32>
  %block_w = "tosa.const"() <{values = dense_resource<__elided__> : tensor<8x3x3x8xf32>}> : () -> tensor<8x3x3x8xf32>
  %head_w = "tosa.const"() <{values = dense_resource<__elided__> : tensor<1x1568x10xf32>}> : () -> tensor<1x1568x10xf32>
  %flat_shape = tosa.const_shape {values = dense<[1, 1, 1568]> : tensor<3xindex>} : () -> !tosa.shape<3>

  %stem = tosa.conv2d %image, %stem_w, %bias, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>} : (tensor<1x28x28x1xf32>, tensor<8x3x3x1xf32>, tensor<8xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x28x28x8xf32>
  %active = tosa.clamp %stem {min_val = 0.0 : f32, max_val = 6.0 : f32} : (tensor<1x28x28x8xf32>) -> tensor<1x28x28x8xf32>
  %block = tosa.conv2d %active, %block_w, %bias, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>} : (tensor<1x28x28x8xf32>, tensor<8x3x3x8xf32>, tensor<8xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x28x28x8xf32>
  %gated = tosa.tanh %block : (tensor<1x28x28x8xf32>) -> tensor<1x28x28x8xf32>
  %sum = tosa.add %active, %gated : (tensor<1x28x28x8xf32>, tensor<1x28x28x8xf32>) -> tensor<1x28x28x8xf32>
  %pooled = tosa.max_pool2d %sum {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x28x28x8xf32>) -> tensor<1x14x14x8xf32>
  %flat = tosa.reshape %pooled, %flat_shape : (tensor<1x14x14x8xf32>, !tosa.shape<3>) -> tensor<1x1x1568xf32>
  %logits = tosa.matmul %flat, %head_w, %zero, %zero : (tensor<1x1x1568xf32>, tensor<1x1568x10xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x10xf32>
  %scores = tosa.sigmoid %logits : (tensor<1x1x10xf32>) -> tensor<1x1x10xf32>
  return %scores : tensor<1x1x10xf32>
}
