#include "support/onnx_calls.hpp"

namespace opvet::onnx::hard_input_test {

TEST_CASE("ONNX rules: a pool's last window may start past the greatest integer") {
  support::CheckCalls(
      {{"MaxPool-12 [1,1,9223372036854775807] <ceil_mode=1,kernel_shape=[4611686018427387906],"
        "pads=[4611686018427387904,0],strides=[4611686018427387904]>",
        "float32 [1, 1, 3]"}});
}

TEST_CASE("ONNX rules: a constant's length counts where its shape is not known") {
  const support::OnnxCall call("AffineGrid-20 [2,2,3] int64[...]=2,3");
  CHECK(support::DescribeCall(call.Validate()) ==
        "error[wrong-length]: `size` [2, 3] has 2 elements, expected 4, one for each axis of the "
        "image");
}

}  // namespace opvet::onnx::hard_input_test
