#include <optional>
#include <string>

#include "opvet/ops.hpp"
#include "support/allocations.hpp"
#include "support/host_tensor.hpp"
#include "support/outcome.hpp"

namespace opvet::arg_checker_test {

using support::HostTensor;
constexpr DType kF16 = DType::kFloat16;

struct Call {
  HostTensor q{kF16, {2, 16, 8, 64}};
  HostTensor k{kF16, {2, 32, 2, 64}};
  std::optional<HostTensor> slopes;
  float dropout = 0;
  bool return_softmax = false;
};

Report Attention(const Call& call, std::array<int, 3>* sizes = nullptr) {
  ArgChecker args("attention");
  args.TypeVar("T", {kF16, DType::kBFloat16});
  args.Tensor("q", call.q, "T", "b sq h d", StrideIs(-1, 1));
  args.Tensor("k", call.k, "T", "b sk hk d");
  args.OptionalTensor("slopes", call.slopes, DType::kFloat32, "h | b h");
  args.Where("d", AtMost(256) && MultipleOf(8));
  args.Where("h", MultipleOf(args.Get("hk")));
  args.Value("dropout", call.dropout, AtLeast(0) && LessThan(1));
  args.Require(!call.return_softmax || call.dropout > 0, "return_softmax", "needs dropout");
  auto [b, h, d] = args.Sizes<int>("b", "h", "d");
  if (sizes != nullptr) *sizes = {b, h, d};
  return args.Finish();
}

TEST_CASE("a valid call gives its sizes and allocates nothing") {
  Call call;
  call.slopes = HostTensor{DType::kFloat32, {2, 8}};
  std::array<int, 3> sizes{};
  bool ok = false;
  CHECK(support::CountAllocations([&] { ok = Attention(call, &sizes).ok(); }) == 0);
  CHECK(ok);
  CHECK(sizes == std::array{2, 8, 64});
}

TEST_CASE("every fault of a call comes at once") {
  const Call call{{kF16, {2, 16, 8, 300}, {1, 2, 32, 256}},
                  {DType::kBFloat16, {4, 32, 3, 300}},
                  HostTensor{kF16, {7}},
                  -1,
                  true};
  CHECK(
      Outcome(Attention(call)) ==
      "error[wrong-stride]: attention: argument `q` [2, 16, 8, 300] has stride 256 at axis -1, "
      "expected 1\n"
      "error[dtype-mismatch]: attention: argument `k` has dtype bfloat16, expected float16 from "
      "`q`\n"
      "error[dim-mismatch]: attention: argument `k` [4, 32, 3, 300] has 4 at axis 0, expected `b` "
      "= 2 from `q` [2, 16, 8, 300]\n"
      "error[dtype-not-allowed]: attention: argument `slopes` has dtype float16, expected float32\n"
      "error[dim-mismatch]: attention: argument `slopes` [7] has 7 at axis 0, expected `h` = 8 "
      "from `q` [2, 16, 8, 300]\n"
      "error[out-of-range]: attention: argument `q` [2, 16, 8, 300] has `d` = 300 at axis 3, "
      "expected <= 256 and a multiple of 8\n"
      "error[not-multiple]: attention: argument `q` [2, 16, 8, 300] has `h` = 8 at axis 2, "
      "expected a multiple of 3\n"
      "error[out-of-range]: attention: argument `dropout` is -1, expected >= 0 and < 1\n"
      "error[check-failed]: attention: argument `return_softmax` needs dropout");
}

TEST_CASE("one cause gives one error") {
  Call call;
  call.q = {kF16, {16, 64}, {1, 16}};
  CHECK(Outcome(Attention(call)) ==
        "error[rank-mismatch]: attention: argument `q` [16, 64] has rank 2, expected 4 for \"b sq "
        "h d\"");
  call.q = {DType::kFloat32, {2, 16, 8, 64}};
  CHECK(Outcome(Attention(call)) ==
        "error[dtype-not-allowed]: attention: argument `q` has dtype float32, expected one of "
        "float16, bfloat16");
}

TEST_CASE("a size that does not fit, or is not known, is an error and gives 0") {
  ArgChecker args("op");
  args.Tensor("x", TensorSpec{kF16, {"n", 3'000'000'000}}, kFloatingTypes, "a b");
  CHECK(args.Sizes<int>("a", "b") == std::array{0, 0});
  CHECK(Outcome(args.Finish()) ==
        "error[dynamic-size]: op: size `a` is n, expected a known size\n"
        "error[out-of-range]: op: argument `x` [n, 3000000000] has `b` = 3000000000 at axis 1, "
        "expected <= 2147483647");
}

TEST_CASE("an error can quote a tensor and a name that are gone") {
  ArgChecker args("concat");
  for (int i = 0; i < 40; ++i) {
    args.Tensor("inputs[" + std::to_string(i) + "]", HostTensor{kF16, {i, i == 39 ? 5 : 4}}, kF16,
                std::string("_ n"));
  }
  CHECK(Outcome(args.Finish()) ==
        "error[dim-mismatch]: concat: argument `inputs[39]` [39, 5] has 5 at axis 1, expected `n` "
        "= 4 from `inputs[0]` [0, 4]");
}

TEST_CASE("absent tensors, AllOrNone and SameDevice") {
  const HostTensor gpu{kF16, {2}, {}, {"cuda", 0}};
  const HostTensor other{kF16, {2}, {}, {"cuda", 1}};
  ArgChecker args("rope");
  args.Tensor("x", &gpu, kF16, "n", OnDevice("cuda"));
  args.Tensor("y", static_cast<const HostTensor*>(nullptr), kF16, "m");
  args.OptionalTensor("cos", other, kF16, "n", OnDevice("cpu"));
  args.OptionalTensor("sin", std::nullopt, kF16, "k");
  CHECK(args.Where("k", AtLeast(1)));
  CHECK_FALSE(args.AllOrNone({"cos", "sin"}));
  CHECK(args.SameDevice({"x", "sin"}));
  CHECK_FALSE(args.SameDevice());
  CHECK(Outcome(args.Finish()) ==
        "error[missing-tensor]: rope: argument `y` is missing\n"
        "error[wrong-device]: rope: argument `cos` is on cuda:1, expected cpu\n"
        "error[all-or-none]: rope: argument `sin` is missing, but `cos` is given\n  help: give "
        "both, or neither\n"
        "error[wrong-device]: rope: argument `cos` is on cuda:1, expected cuda:0 from `x`");
}

TEST_CASE("a stride that is never used does not count") {
  CHECK(Contiguous()(HostTensor{kF16, {2, 1, 3}, {3, 99, 1}}));
  CHECK(Contiguous()(HostTensor{kF16, {2, 0}, {7, 7}}));
  CHECK(StrideIs(1, 1)(HostTensor{kF16, {2, 1}, {1, 99}}));
  CHECK(StrideIs(0, MultipleOf(8))(HostTensor{kF16, {2, 16}}));
  CHECK(Outcome(Validate("x", HostTensor{kF16, {2, 3}, {1, 2}}, Contiguous())) ==
        "error[wrong-stride]: `x` [2, 3] has strides [1, 2], expected a contiguous tensor");
  CHECK(Outcome(Validate("x", HostTensor{kF16, {2}}, StrideIs(1, 1))) ==
        "error[rank-mismatch]: `x` [2] has rank 1, expected one with an axis 1");
}

TEST_CASE("the author's own slips are errors too") {
  ArgChecker args("op");
  args.Tensor("x", HostTensor{}, "T", "()");
  args.OptionalTensor("y", nullptr, kF16, "a+");
  args.SameDevice({"z"});
  CHECK(args.Get("size") == Dim::Unknown());
  CHECK(Outcome(args.Finish()) ==
        "error[bad-definition]: op: argument `x` has the type variable `T`, which is not declared\n"
        "error[bad-pattern]: op: argument `y` has the pattern \"a+\", expected a name, a number or "
        "`(` at offset 2\n"
        "error[bad-definition]: op: argument `z` is not a tensor that was checked so far\n"
        "error[bad-definition]: op: argument `size` is in no pattern so far");
}

TEST_CASE("Finish forgets nothing") {
  ArgChecker args("op");
  args.Value("n", 0, GreaterThan(0));
  const std::string expected = "error[out-of-range]: op: argument `n` is 0, expected > 0";
  CHECK(Outcome(args.Finish()) == expected);
  CHECK(!args.ok());
  CHECK(Outcome(args.Finish()) == expected);
}

TEST_CASE("a layout is not judged without a stride for each axis") {
  const HostTensor x{kF16, {2, 3}, {1}};
  const std::string error =
      "error[wrong-stride]: `x` [2, 3] has strides [1], expected one for each axis";
  CHECK(Outcome(Validate("x", x, Contiguous())) == error);
  CHECK(Outcome(Validate("x", x, StrideIs(-1, 1))) == error);
  CHECK_FALSE((!Contiguous())(x));
}

TEST_CASE("a null string is an error as an argument") {
  ArgChecker args("f");
  CHECK_FALSE(args.Value("mode", static_cast<const char*>(nullptr), EqualTo("fast")));
  CHECK(Outcome(args.Finish()) ==
        R"(error[wrong-type]: f: argument `mode` is null, expected "fast")");
}

}  // namespace opvet::arg_checker_test
