// Symbolic sizes come from Python, so examples/torch_op/main.py has their cases.
#include "opvet/adapters/aten.hpp"
// The adapter comes first, to show that it compiles alone.
#include <ATen/FunctionalTensorWrapper.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/_nested_tensor_from_tensor_list.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/quantize_per_tensor.h>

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
  const at::Tensor sparse = at::ones({1, 1}).to_sparse();
  const std::string error =
      "error[wrong-stride]: `x` [1, 1] has no strides, expected one for each axis";
  CHECK(Outcome(opvet::Validate("x", sparse, opvet::Contiguous())) == error);
  CHECK(Outcome(opvet::Validate("x", sparse, opvet::StrideIs(-1, 1))) == error);
  CHECK(Outcome(opvet::Validate("x", opvet::TensorView(sparse), opvet::Contiguous())) == error);
  const at::Tensor nested = at::_nested_tensor_from_tensor_list({x, x});
  CHECK(Outcome(opvet::Validate("x", nested, opvet::Contiguous())) == "ok");
  CHECK(Outcome(opvet::Validate("x", nested.transpose(1, 2), opvet::Contiguous())) ==
        "error[wrong-stride]: `x` [?, ?, ?] has no strides, expected one for each axis");
  CHECK_FALSE(opvet::StrideIs(-1, 1)(nested.transpose(1, 2)));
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

TEST_CASE("a tensor whose memory is not its values says what to call") {
  const auto error = [](const std::string& kind, const std::string& help) {
    return "error[null-data]: `x` [2, 3] is " + kind +
           ", so its values cannot be read in place\n  help: " + help;
  };
  CHECK(Outcome(opvet::ValidateFinite("x", Matrix()._neg_view())) ==
        error("a negated view", "call `resolve_neg()` first"));
  CHECK(Outcome(opvet::ValidateFinite("x", Matrix().to_sparse_csr())) ==
        error("sparse", "call `to_dense()` first"));
  namespace impl = at::functionalization::impl;
  const at::Tensor functional = impl::to_functional_tensor(Matrix());
  CHECK(Outcome(opvet::ValidateFinite("x", functional)) ==
        error("a functional tensor",
              "call `sync` and then `from_functional_tensor`, of `at::functionalization::impl`"));
  impl::sync(functional);
  CHECK(Outcome(opvet::ValidateFinite("x", impl::from_functional_tensor(functional))) == "ok");
}

TEST_CASE("ByteSize agrees with the storage") {
  for (const at::Tensor& tensor :
       {at::empty({1024}, at::kUInt1), at::empty({8}, at::kInt4),
        at::quantize_per_tensor(at::ones({8}), 1.0, 0, at::kQUInt4x2),
        at::quantize_per_tensor(at::ones({3, 5}), 1.0, 0, at::kQUInt2x4)}) {
    CHECK(Outcome(opvet::ByteSize(tensor)) == std::to_string(tensor.storage().nbytes()));
  }
}

// Last, as a backend cannot lose its name.
TEST_CASE("a renamed backend goes by its new name") {
  const c10::Device device(c10::DeviceType::PrivateUse1, 0);
  const at::TensorBase tensor = at::detail::make_tensor_base<c10::TensorImpl>(
      c10::Storage(c10::Storage::use_byte_size_t(), 0, at::DataPtr(nullptr, device)),
      c10::DispatchKeySet(c10::DispatchKey::PrivateUse1), caffe2::TypeMeta::Make<float>());
  CHECK(Outcome(opvet::Validate("x", tensor, opvet::OnDevice("privateuseone"))) == "ok");
  c10::register_privateuse1_backend("npu");
  CHECK(Outcome(opvet::Validate("x", tensor, opvet::OnDevice("npu"))) == "ok");
  CHECK(Outcome(opvet::Validate("x", tensor, opvet::OnDevice("cpu"))) ==
        "error[wrong-device]: `x` is on npu:0, expected cpu");
}

}  // namespace aten_test
