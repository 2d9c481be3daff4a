// Symbolic sizes come from Python, so examples/torch_op/main.py has their cases.
#include "opvet/adapters/aten.hpp"
// The adapter comes first, to show that it compiles alone.
#include <ATen/core/Tensor.h>
#include <ATen/ops/_nested_tensor_from_tensor_list.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/ones.h>

// c10's logging has macros of the names that doctest uses.
#undef CHECK
#undef CHECK_EQ
#undef CHECK_NE
#undef CHECK_LT
#undef CHECK_LE
#undef CHECK_GT
#undef CHECK_GE
#include <doctest/doctest.h>

#include "opvet/ops.hpp"
#include "opvet/values.hpp"
#include "support/outcome.hpp"

namespace aten_test {

using opvet::DType;
using support::Outcome;

std::string Spec(const opvet::TensorRef& tensor) {
  if (!tensor.is_present()) return "absent";
  return opvet::TensorSpec{tensor.dtype(), opvet::Shape(tensor.shape())}.ToString();
}

at::Tensor Matrix() { return at::arange(6, at::kFloat).view({2, 3}); }

TEST_CASE("every scalar type is the dtype that has its name in Python") {
  for (int8_t i = 0; i < static_cast<int8_t>(c10::ScalarType::Undefined); ++i) {
    const auto type = static_cast<c10::ScalarType>(i);
    const std::string name(c10::getDtypeNames(type).first);
    CHECK(opvet::aten::ToDType(type) == opvet::ParseDType("torch." + name).OrThrow());
  }
  CHECK(opvet::aten::ToDType(c10::ScalarType::Undefined) == DType::kUnknown);
}

TEST_CASE("every device type has PyTorch's name") {
  REQUIRE(std::size(opvet::detail::kAtenDevices) == c10::COMPILE_TIME_MAX_DEVICE_TYPES);
  int8_t type = 0;
  for (const std::string_view name : opvet::detail::kAtenDevices) {
    CHECK(std::string(name) == c10::DeviceTypeName(static_cast<c10::DeviceType>(type++), true));
  }
}

TEST_CASE("tensors, optional tensors and sizes are taken as they are") {
  const at::Tensor x = Matrix();
  CHECK(Spec(x) == "float32 [2, 3]");
  CHECK(Spec(x.sum()) == "float32 []");
  CHECK(Spec(std::optional(x)) == "float32 [2, 3]");
  CHECK(Spec(at::Tensor()) == "absent");
  CHECK(Spec(std::optional<at::Tensor>()) == "absent");
  CHECK(Spec(std::optional(at::Tensor())) == "absent");
  CHECK(Spec(x.to_sparse_csr()) == "float32 [2, 3]");
  CHECK(Spec(at::_nested_tensor_from_tensor_list({x, x.t()})) == "float32 [?, ?, ?]");
  CHECK(Outcome(opvet::Broadcast(x.sizes(), {4, 1, 1})) == "[4, 2, 3]");
  CHECK(opvet::aten::ToShape(x.sym_sizes()) == opvet::Shape{2, 3});
}

TEST_CASE("Contiguous agrees with is_contiguous") {
  const at::Tensor x = Matrix();
  for (const at::Tensor& view : {x, x.t(), x.slice(0, 1).t(), x.slice(1, 1), x.slice(1, 3), x.sum(),
                                 x.expand({2, 2, 3}), x.expand({1, 2, 3})}) {
    CHECK(opvet::Validate("x", view, opvet::Contiguous()).ok() == view.is_contiguous());
  }
  CHECK(Outcome(opvet::Validate("x", x.to_sparse_csr(), opvet::Contiguous())) ==
        "error[wrong-stride]: `x` [2, 3] has strides [0, 0], expected a contiguous tensor");
}

TEST_CASE("values are read through the offset and the strides") {
  CHECK(Outcome(opvet::ValidateElements("x", Matrix().t().slice(0, 1), opvet::LessThan(5))) ==
        "error[out-of-range]: `x[1, 1]` is 5, expected < 5; 1 of 4 elements fails");
}

TEST_CASE("memory that is not the tensor's values is not read") {
  const at::Tensor x = Matrix();
  const at::Tensor freed = Matrix().slice(0, 1);
  freed.storage().set_data_ptr_noswap({nullptr, at::kCPU});
  for (const at::Tensor& tensor :
       {x._neg_view(), x.to_sparse(), at::_nested_tensor_from_tensor_list({x, x}), freed,
        at::ones({2, 3}, at::kComplexFloat).conj()}) {
    CHECK(opvet::TensorView(tensor).data() == nullptr);
    CHECK_FALSE(opvet::ValidateFinite("x", tensor).ok());
  }
  CHECK(Outcome(opvet::ValidateFinite("x", x.to(at::kMeta))) ==
        "error[wrong-device]: `x` is on meta, expected cpu\n"
        "  help: copy it to the CPU to check its values");

  const at::Tensor shrunk = Matrix().slice(0, 1);
  shrunk.storage().set_nbytes(20);
  CHECK(opvet::TensorView(shrunk).byte_length() == 8U);
  CHECK_FALSE(opvet::ValidateFinite("x", shrunk).ok());
}

}  // namespace aten_test
