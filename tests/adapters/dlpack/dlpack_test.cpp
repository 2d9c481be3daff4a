#include "opvet/adapters/dlpack.hpp"

#include "opvet/ops.hpp"
#include "opvet/values.hpp"
#include "support/outcome.hpp"

namespace opvet::dlpack_test {

struct Host {
  int32_t data[8] = {0, 1, 2, 3, 4, 5, 6, 7};
  int64_t shape[2] = {2, 2};
  int64_t strides[2] = {1, 2};
  DLTensor tensor{data, {kDLCPU, 0}, 2, {kDLInt, 32, 1}, shape, nullptr, 0};
};

std::string Contents(const TensorView& tensor) {
  TensorStore store;
  const Result<bool> stored = store.Put("x", tensor);
  if (!stored.ok()) return Outcome(stored);
  return store.Read("x")->spec.ToString() + " " + detail::Show(store.Read("x")->values);
}

template <typename T>
std::string AsArgument(const T& tensor) {
  ArgChecker args("f");
  args.OptionalTensor("x", tensor, DType::kFloat32, "...");
  return Outcome(args.Finish());
}

TEST_CASE_FIXTURE(Host, "A DLTensor is accepted wherever a tensor is") {
  CHECK(Outcome(ByteSize(tensor)) == "16");
  CHECK(ComputeStatistics(tensor)->mean == 1.5);
  CHECK(Outcome(ValidateClose("x", &tensor, {data, DType::kInt32, {2, 2}})) == "ok");
  CHECK(Contents(DLManagedTensor{tensor, nullptr, nullptr}) == "int32 [2, 2] [0, 1, 2, 3]");
  CHECK(Contents(static_cast<DLManagedTensor*>(nullptr)) ==
        "error[missing-tensor]: `x` is missing");
}

TEST_CASE_FIXTURE(Host, "The values of a complex DLTensor are read") {
  float parts[] = {3, 4, 0, 0, 0, -1, 2, 0};
  tensor.data = parts;
  tensor.dtype = {kDLComplex, 64, 1};
  CHECK(Contents(tensor) == "complex64 [2, 2] [(3+4j), (0+0j), (0-1j), (2+0j)]");
  CHECK(ComputeStatistics(tensor)->abs_max == 5);
}

TEST_CASE_FIXTURE(Host, "An op's arguments may be DLTensors and TensorViews") {
  tensor.strides = strides;
  ArgChecker args("add");
  args.Tensor("a", TensorView(data, DType::kInt32, {2, 2}), DType::kInt32, "n n", Contiguous());
  args.Tensor("b", tensor, DType::kInt32, "n n", StrideIs(-1, 2));
  args.Tensor("c", &tensor, DType::kInt32, "n n", Contiguous());
  const Report report = args.Finish();
  REQUIRE(report.size() == 1);
  CHECK(report[0].subject == "c");
  CHECK(report[0].code == "wrong-stride");
}

TEST_CASE_FIXTURE(Host, "Strides, the byte offset and lanes are honoured") {
  tensor.dtype.lanes = 2;
  CHECK(Contents(tensor) == "int32 [2, 2, 2] [0, 1, 2, 3, 4, 5, 6, 7]");
  tensor.strides = strides;
  CHECK(Contents(tensor) == "int32 [2, 2, 2] [0, 1, 4, 5, 2, 3, 6, 7]");
  tensor.dtype.lanes = 1;
  tensor.byte_offset = 8;
  CHECK(Contents(tensor) == "int32 [2, 2] [2, 4, 3, 5]");
  tensor.ndim = 0;
  tensor.shape = nullptr;
  CHECK(Contents(tensor) == "int32 [] [2]");
}

TEST_CASE_FIXTURE(Host, "A malformed DLTensor is refused") {
  tensor.data = nullptr;
  tensor.byte_offset = 8;
  CHECK(Contents(tensor) == "error[null-data]: `x` [2, 2] has a null pointer for its data");
  tensor.shape = nullptr;
  CHECK(Contents(tensor) == "error[bad-argument]: `x` has `ndim` 2 and a null `shape`");
  tensor.ndim = -1;
  tensor.dtype.code = kDLFloat;
  const std::string error = "error[bad-argument]: `x` has `ndim` -1, expected >= 0";
  CHECK(Contents(tensor) == error);
  CHECK(Outcome(Validate("x", tensor, Contiguous())) == error);
  CHECK(Outcome(Validate("x", tensor, StrideIs(-1, 1))) == error);
  CHECK(AsArgument(tensor) == "error[bad-argument]: f: argument `x` has `ndim` -1, expected >= 0");
  OpSchema op("f");
  op.AddInput("x", kAllTypes);
  CHECK(Outcome(op.Validate({tensor}).report()) ==
        "error[bad-argument]: f: input `x` has `ndim` -1, expected >= 0");
}

TEST_CASE_FIXTURE(Host, "A type that opvet has no name for is not any other") {
  tensor.dtype = {kDLFloat, 128, 1};
  CHECK(AsArgument(tensor) ==
        "error[dtype-not-allowed]: f: argument `x` has dtype other, expected float32");
}

TEST_CASE("An absent tensor has no layout and no device") {
  for (const Report& report :
       {Validate("x", TensorView(), Contiguous()), Validate("x", TensorView(), StrideIs(0, 1)),
        Validate("x", TensorView(), OnDevice("cpu"))}) {
    CHECK(Outcome(report) == "error[missing-tensor]: `x` is missing");
  }
}

TEST_CASE_FIXTURE(Host, "Memory off the CPU is refused, and never read") {
  tensor.device = {kDLCUDAHost, 0};
  CHECK(Contents(tensor) == "int32 [2, 2] [0, 1, 2, 3]");
  tensor.data = reinterpret_cast<void*>(16);  // NOLINT(performance-no-int-to-ptr): would fault
  const std::pair<int32_t, const char*> kDevices[] = {
      {kDLCUDA, "cuda:1"}, {kDLOpenCL, "opencl:1"}, {kDLROCM, "rocm:1"},
      {17, "maia:1"},      {99, "unknown:1"},       {kDLCUDAManaged, "cuda_managed:1"},
      {-1, "unknown:1"}};
  tensor.device.device_id = 1;
  for (const auto& [type, name] : kDevices) {
    std::memcpy(&tensor.device.device_type, &type, sizeof(type));
    const Report report = ValidateFinite("x", tensor);
    REQUIRE(report.size() == 1);
    CHECK(report[0].code == "wrong-device");
    CHECK(report[0].actual == name);
  }
}

std::string NameOf(uint8_t code, uint8_t bits, uint16_t lanes = 1) {
  Host host;
  host.tensor.dtype = {code, bits, lanes};
  return std::string(ToString(TensorRef(host.tensor).dtype()));
}

TEST_CASE("DLPack's types have their dtypes") {
  for (const uint8_t bits : std::initializer_list<uint8_t>{1, 2, 4, 7, 8, 16, 32, 64}) {
    CHECK(NameOf(kDLInt, bits) == fmt::format("int{}", +bits));
    CHECK(NameOf(kDLUInt, bits) == fmt::format("uint{}", +bits));
    CHECK(NameOf(kDLFloat, bits) == (bits < 16 ? "other" : fmt::format("float{}", +bits)));
  }
  CHECK(NameOf(kDLBfloat, 16) == "bfloat16");
  CHECK(NameOf(kDLComplex, 128) == "complex128");
  CHECK(NameOf(kDLOpaqueHandle, 64) == "handle");
  CHECK(NameOf(6, 8) == "bool");  // whatever the header's version
  CHECK(NameOf(17, 4, 2) == "float4_e2m1fn_x2");
  CHECK(NameOf(kDLFloat, 32, 0) == "other");
  CHECK(NameOf(200, 8) == "other");
}

#ifdef DLPACK_MAJOR_VERSION
TEST_CASE_FIXTURE(Host, "A versioned tensor is read only under the header's major version") {
  DLManagedTensorVersioned managed{{DLPACK_MAJOR_VERSION, 99}, nullptr, nullptr, 0, tensor};
  CHECK(Contents(&managed) == "int32 [2, 2] [0, 1, 2, 3]");
  ++managed.version.major;
  CHECK(Contents(&managed) == "error[bad-argument]: `x` has DLPack's major version 2, expected 1");
  CHECK(AsArgument(&managed) ==
        "error[bad-argument]: f: argument `x` has DLPack's major version 2, expected 1");
}

TEST_CASE_FIXTURE(Host, "Narrow types are packed unless a flag says that they are padded") {
  shape[1] = 4;
  tensor.dtype = {17, 4, 1};
  DLManagedTensorVersioned managed{{DLPACK_MAJOR_VERSION, 1}, nullptr, nullptr, 0, tensor};
  CHECK(Outcome(ByteSize(managed)) == "4");
  managed.flags = 4;
  CHECK(Outcome(ByteSize(managed)) == "8");
  CHECK(Outcome(ByteSize(TensorView(managed))) == "8");
}
#endif

#if defined(DLPACK_MINOR_VERSION) && DLPACK_MINOR_VERSION >= 1
TEST_CASE("The types of DLPack 1.1 have their dtypes") {
  CHECK(NameOf(kDLBool, 8) == "bool");
  CHECK(NameOf(kDLFloat8_e3m4, 8) == "float8_e3m4");
  CHECK(NameOf(kDLFloat8_e4m3, 8) == "float8_e4m3");
  CHECK(NameOf(kDLFloat8_e4m3b11fnuz, 8) == "float8_e4m3b11fnuz");
  CHECK(NameOf(kDLFloat8_e4m3fn, 8) == "float8_e4m3fn");
  CHECK(NameOf(kDLFloat8_e4m3fnuz, 8) == "float8_e4m3fnuz");
  CHECK(NameOf(kDLFloat8_e5m2, 8) == "float8_e5m2");
  CHECK(NameOf(kDLFloat8_e5m2fnuz, 8) == "float8_e5m2fnuz");
  CHECK(NameOf(kDLFloat8_e8m0fnu, 8) == "float8_e8m0fnu");
  CHECK(NameOf(kDLFloat6_e2m3fn, 6) == "float6_e2m3fn");
  CHECK(NameOf(kDLFloat6_e3m2fn, 6) == "float6_e3m2fn");
  CHECK(NameOf(kDLFloat4_e2m1fn, 4) == "float4_e2m1fn");
}
#endif

}  // namespace opvet::dlpack_test
