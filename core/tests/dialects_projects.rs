//! The rules of projects outside LLVM.

mod reading_support;

use reading_support::check;

#[test]
fn iree_ties_results_to_operands() {
    check("util.func @f(%t: tensor<?xf32>, %u: tensor<2xf32>, %n: index) -> %t {
  %0 = flow.tensor.update %u, %t[%n] : tensor<2xf32> -> %t as tensor<?xf32>{%n}
  %1 = flow.dispatch @e::@run[%n](%0) : (tensor<?xf32>{%n}) -> %0{%n}
}", "
1 util.func ^(%t: tensor<?xf32>, %u: tensor<2xf32>, %n: index) {sym_name=@f, tied_operands, function_type}
2   %0: tensor<?xf32> = flow.tensor.update(target=%t, target_dims=%n, start_indices=%n, update=%u)
3   %1: tensor<?xf32> = flow.dispatch(workload=%n, arguments=%0, argument_dims=%n, result_dims=%n) {entry_points=@e::@run, tied_operands}");
}

#[test]
fn iree_streams_capture_resources() {
    check("util.func @f(%r: !stream.resource<*>, %n: index, %t: !stream.timepoint) {
  %done = stream.cmd.execute await(%t) => with(%r as %in: !stream.resource<*>{%n}) {
    stream.cmd.dispatch @e::@run {
      ro %in[%n for %n] : !stream.resource<*>{%n}
    }
  } => !stream.timepoint
}", "
1 util.func ^(%r: !stream.resource<*>, %n: index, %t: !stream.timepoint) {sym_name=@f, function_type}
2   %done: !stream.timepoint = stream.cmd.execute(resource_operands=%r, resource_operand_sizes=%n, await_timepoint=%t) ^(%in: !stream.resource<*>)
3     stream.cmd.dispatch(resources=%in, resource_sizes=%n, resource_offsets=%n, resource_lengths=%n) {entry_points=@e::@run, resource_accesses}
-     stream.yield");
}

#[test]
fn torch() {
    check("%one = torch.constant.int 1
%w = torch.vtensor.literal(dense<2.0> : tensor<2xf32>) : !torch.vtensor<[2],f32>
%s = torch.aten.add.Tensor %w, %w, %one : !torch.vtensor<[2],f32>, !torch.vtensor<[2],f32>, !torch.int -> !torch.vtensor", "
1 %one: !torch.int = torch.constant.int {value=1}
2 %w: !torch.vtensor<[2],f32> = torch.vtensor.literal {value=dense<2.0> : tensor<2xf32>}
3 %s: !torch.vtensor = torch.aten.add.Tensor(self=%w, other=%w, alpha=%one)");
}

#[test]
fn circt() {
    check(
        r#"hw.module @m(in %a : i4, in %s : !hw.struct<x: array<2xi4>>) {
  %wide = comb.concat %a, %a : i4, i4
  %list = hw.array_create %a, %a, %a : i4
  %x = hw.struct_extract %s["x"] : !hw.struct<x: array<2xi4>>
  %o = hw.instance "u" @other(i: %wide: i8) -> (o: i1)
}"#,
        r#"
1 hw.module ^(%a: i4, %s: !hw.struct<x: array<2xi4>>) {sym_name=@m, port_locs, module_type=(in %a : i4, in %s : !hw.struct<x: array<2xi4>>), parameters}
2   %wide: i8 = comb.concat(inputs=%a, inputs=%a)
3   %list: !hw.array<3xi4> = hw.array_create(inputs=%a, inputs=%a, inputs=%a)
4   %x: !hw.array<2xi4> = hw.struct_extract(input=%s) {fieldIndex="x"}
5   %o: i1 = hw.instance(inputs=%wide) {instanceName="u", moduleName=@other, argNames, resultNames, parameters}
-   hw.output"#,
    );
}

#[test]
fn tensorflow() {
    check(
        r#"func.func @f(%x: tensor<f32>) {
  %g = tf_executor.graph {
    %y, %done = tf_executor.island wraps "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %y : tensor<f32>
  }
  %b = "tf.BiasAdd"(%x, %g) : (tensor<f32>, tensor<f32>) -> tensor<f32>
}"#,
        r#"
1 func.func ^(%x: tensor<f32>) {sym_name=@f, function_type}
2   %g: tensor<f32> = tf_executor.graph
3     %y: tensor<f32>, %done: !tf_executor.control = tf_executor.island(operands=%x) {wraps="tf.Neg"}
4     tf_executor.fetch(operands=%y)
6   %b: tensor<f32> = tf.BiasAdd(value=%x, bias=%g)"#,
    );
}

#[test]
fn tensorflow_lite() {
    check(
        r#"%w = "tfl.pseudo_const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
%a = tfl.add %w, %w {fused_activation_function = "NONE"} : tensor<f32>
%b = tfl.less(%a, %w) : (tensor<f32>, tensor<f32>) -> tensor<i1>
%c = "tfl.fully_connected"(%a, %w, %a) : (tensor<f32>, tensor<f32>, tensor<f32>) -> tensor<f32>"#,
        r#"
1 %w: tensor<f32> = tfl.pseudo_const {value=dense<1.0> : tensor<f32>}
2 %a: tensor<f32> = tfl.add(lhs=%w, rhs=%w) {fused_activation_function="NONE"}
3 %b: tensor<i1> = tfl.less(lhs=%a, rhs=%w)
4 %c: tensor<f32> = tfl.fully_connected(input=%a, filter=%w, bias=%a)"#,
    );
}

#[test]
fn onnx() {
    check(
        r#"%w = onnx.Constant dense<1.0> : tensor<f32>
%none = "onnx.NoValue"() {value} : () -> none
%y = "onnx.Conv"(%w, %w, %none) : (tensor<f32>, tensor<f32>, none) -> tensor<f32>
onnx.Return %y : tensor<f32>"#,
        "
1 %w: tensor<f32> = onnx.Constant {value=dense<1.0> : tensor<f32>}
2 %none: none = onnx.NoValue {value}
3 %y: tensor<f32> = onnx.Conv(X=%w, W=%w, B=%none)
4 onnx.Return(operands=%y)",
    );
}

#[test]
fn triton() {
    check(
        "tt.func public @k(%p: !tt.ptr<f16>, %mask: tensor<8xi1>) {
  %id = tt.get_program_id x : i32
  %ps = tt.splat %p : !tt.ptr<f16> -> tensor<8x!tt.ptr<f16>>
  %v = tt.load %ps, %mask : tensor<8x!tt.ptr<f16>>
  %old = tt.load %ps {isVolatile = false} : tensor<8xf16>
  %d = tt.dot %v, %v, %old : tensor<8xf16> * tensor<8xf16> -> tensor<8xf16>
  tt.store %ps, %d : tensor<8x!tt.ptr<f16>>
}",
        "
1 tt.func ^(%p: !tt.ptr<f16>, %mask: tensor<8xi1>) {sym_visibility=public, sym_name=@k, function_type}
2   %id: i32 = tt.get_program_id {axis=x}
3   %ps: tensor<8x!tt.ptr<f16>> = tt.splat(src=%p)
4   %v: tensor<8xf16> = tt.load(ptr=%ps, mask=%mask)
5   %old: tensor<8xf16> = tt.load(ptr=%ps) {isVolatile=false}
6   %d: tensor<8xf16> = tt.dot(a=%v, b=%v, c=%old)
7   tt.store(ptr=%ps, value=%d)",
    );
}

#[test]
fn torq() {
    check(
        r#"func.func @f(%a: memref<4xi8>, %b: memref<4xi8>, %t: tensor<4xi8>) {
  %0 = "torq_hl.conv2d"(%t, %t, %t, %t) : (tensor<4xi8>, tensor<4xi8>, tensor<4xi8>, tensor<4xi8>) -> tensor<4xi8>
  torq_hl.load %a : memref<4xi8> to %b : memref<4xi8> {unsafe = true}
  torq_hw.nss_task() {
    torq_hw.cdma_start from %a : memref<4xi8> to %b : memref<4xi8>
    torq_hw.cdma_wait
  }
  torq_hw.slice_task {
    op : "add"
    D %a : memref<4xi8>
    Q %b : memref<4xi8>
    CFG <mode = 1>
    [] []
  }
}"#,
        r#"
1 func.func ^(%a: memref<4xi8>, %b: memref<4xi8>, %t: tensor<4xi8>) {sym_name=@f, function_type}
2   %0: tensor<4xi8> = torq_hl.conv2d(init=%t, weights=%t, scale_bias=%t, input=%t)
3   torq_hl.load(output=%b, input=%a) {unsafe=true}
4   torq_hw.nss_task
5     torq_hw.cdma_start(dest=%b, src=%a)
6     torq_hw.cdma_wait
8   torq_hw.slice_task(d=%a, q=%b) {op_name="add", slice_cfg_attr=<mode = 1>, mem_ndls=[] [], reg_ndls}"#,
    );
}

#[test]
fn toy() {
    check(
        "toy.func @main() {
  %0 = toy.constant dense<1.0> : tensor<2x3xf64>
  %1 = toy.transpose(%0 : tensor<2x3xf64>) to tensor<*xf64>
  %2 = toy.mul %1, %1 : tensor<*xf64>
  %3 = toy.generic_call @g(%2) : (tensor<*xf64>) -> tensor<*xf64>
  toy.print %3 : tensor<*xf64>
  toy.return
}",
        "
1 toy.func {sym_name=@main, function_type}
2   %0: tensor<2x3xf64> = toy.constant {value=dense<1.0> : tensor<2x3xf64>}
3   %1: tensor<*xf64> = toy.transpose(input=%0)
4   %2: tensor<*xf64> = toy.mul(lhs=%1, rhs=%1)
5   %3: tensor<*xf64> = toy.generic_call(inputs=%2) {callee=@g}
6   toy.print(input=%3)
7   toy.return",
    );
}
