#include "opvet/values/close.hpp"

#include "values/fixture.hpp"

namespace opvet::close_test {

fixture::Tensor Halves(std::initializer_list<uint16_t> bits) { return Of(DType::kFloat16, bits); }
fixture::Tensor Brains(std::initializer_list<uint16_t> bits) { return Of(DType::kBFloat16, bits); }

TEST_CASE("ValidateClose gives the first mismatch and the largest differences") {
  CHECK(Outcome(ValidateClose("y", Floats({1, 2.5, 110}), Floats({1, 2, 100}))) ==
        "error[not-close]: `y[1]` is 2.5, expected 2 within rtol 1.3e-06 and atol 1e-05; 2 of 3 "
        "elements fail, by at most 10 (absolute) at `y[2]` and 0.25 (relative) at `y[1]`");
  CHECK(Outcome(ValidateClose("y", Doubles({1e308}), Doubles({-1e308}), {1, 0})) ==
        "error[not-close]: `y[0]` is 1e+308, expected -1e+308 within rtol 1 and atol 0; 1 of 1 "
        "element fails, by at most inf (absolute) and inf (relative)");
}

TEST_CASE("The tolerance is inclusive, and relative to the expected value") {
  CHECK(ValidateClose("y", Floats({1}), Floats({2}), {0.5, 0}).ok());
  CHECK_FALSE(ValidateClose("y", Floats({2}), Floats({1}), {0.5, 0}).ok());
  CHECK(ValidateClose("y", Floats({2}), Floats({1}), {0.5, 0.5}).ok());
  CHECK(ValidateClose("y", Floats({0}), Floats({-0.0F}), {-0.0, -0.0}).ok());
  CHECK_FALSE(ValidateClose("y", Floats({1}), Floats({2}), {-0.0, -0.0}).ok());
}

TEST_CASE("An infinity is close only to itself, and NaN only on request") {
  CHECK(ValidateClose("y", Floats({kInf, -kInf}), Floats({kInf, -kInf})).ok());
  CHECK_FALSE(ValidateClose("y", Floats({1}), Floats({kInf})).ok());
  CHECK_FALSE(ValidateClose("y", Floats({-kInf}), Floats({kInf})).ok());
  CHECK(Outcome(ValidateClose("y", Floats({kNan}), Floats({kNan}))) ==
        "error[not-close]: `y[0]` is nan, expected nan within rtol 1.3e-06 and atol 1e-05; 1 of 1 "
        "element fails (1 nan, 0 infinite)");
  CHECK(ValidateClose("y", Floats({kNan}), Floats({-kNan}), {0, 0, true}).ok());
  CHECK_FALSE(ValidateClose("y", Floats({kNan}), Floats({kInf}), {0, 0, true}).ok());
}

TEST_CASE("Integers are compared exactly") {
  CHECK_FALSE(
      ValidateClose("y", Longs({9007199254740993}), Longs({9007199254740992}), {0, 0}).ok());
  CHECK(Outcome(ValidateClose("y", Longs({INT64_MAX}), Longs({INT64_MIN}), {0, 0})) ==
        "error[not-close]: `y[0]` is 9223372036854775807, expected -9223372036854775808 within "
        "rtol 0 and atol 0; 1 of 1 element fails, by at most 18446744073709551615 (absolute) and 2 "
        "(relative)");
}

TEST_CASE("ValidateClose refuses unlike tensors and a bad tolerance") {
  CHECK(Outcome(ValidateClose("y", Floats({1, 2}), Longs({1}), {kNan, -1})) ==
        "error[dtype-mismatch]: `y` has dtype float32, expected int64 from `expected`\n"
        "error[dim-mismatch]: `y` has shape [2], expected [1] from `expected`\n"
        "error[bad-argument]: `rtol` is nan, expected finite and >= 0\n"
        "error[bad-argument]: `atol` is -1, expected finite and >= 0");
  CHECK(Outcome(ValidateClose("y", Floats({1}), Floats({1}).Shaped({}))) ==
        "error[rank-mismatch]: `y` has shape [1], expected [] from `expected`");
  CHECK(Outcome(ValidateClose("y", Floats({1}), nullptr)) ==
        "error[missing-tensor]: `expected` is missing");
}

TEST_CASE("Without a tolerance, integers, bools and float8s must be equal") {
  CHECK(Outcome(ValidateClose("y", Longs({100001}), Longs({100000}))) ==
        "error[not-close]: `y[0]` is 100001, expected 100000 within rtol 0 and atol 0; 1 of 1 "
        "element fails, by at most 1 (absolute) and 1e-05 (relative)");
  CHECK(ValidateClose("y", Longs({100001}), Longs({100000}), {0, 1}).ok());
  CHECK(ValidateClose("y", Of<uint8_t>(DType::kBool, {1}), Of<uint8_t>(DType::kBool, {2})).ok());
  const auto float8 = [](uint8_t bits) { return Of(DType::kFloat8E4M3FN, {bits}); };
  CHECK(ValidateClose("y", float8(0x80), float8(0)).ok());
  CHECK_FALSE(ValidateClose("y", float8(1), float8(0)).ok());
}

TEST_CASE("Without a tolerance, a floating dtype has that of assert_close") {
  CHECK(ValidateClose("y", Brains({0x3f81, 0x3f82}), Brains({0x3f80, 0x3f80})).ok());
  CHECK(Outcome(ValidateClose("y", Brains({0x3f83}), Brains({0x3f80}))) ==
        "error[not-close]: `y[0]` is 1.0234375, expected 1 within rtol 0.016 and atol 1e-05; 1 of "
        "1 element fails, by at most 0.0234375 (absolute) and 0.0234375 (relative)");
  CHECK(ValidateClose("y", Halves({0x3c01}), Halves({0x3c00})).ok());
  CHECK_FALSE(ValidateClose("y", Halves({0x3c02}), Halves({0x3c00})).ok());
  CHECK(ValidateClose("y", Floats({9e-6F, 1000001.25F}), Floats({0, 1e6})).ok());
  CHECK_FALSE(ValidateClose("y", Floats({1000001.375F}), Floats({1e6})).ok());
  CHECK(ValidateClose("y", Doubles({1 + 1.9e-7}), Doubles({1})).ok());
  CHECK_FALSE(ValidateClose("y", Doubles({1 + 2.1e-7}), Doubles({1})).ok());
}

TEST_CASE("Two floating dtypes are compared within the looser one's tolerance") {
  CHECK(ValidateClose("y", Halves({0x3c00, 0xfc00}), Floats({1.0009F, -kInf})).ok());
  CHECK(ValidateClose("y", Doubles({1.0009}), Halves({0x3c00})).ok());
  CHECK(ValidateClose("y", Halves({0x3c10}), Brains({0x3f80})).ok());
  CHECK(Outcome(ValidateClose("y", Halves({0x3c00}), Floats({1.5}))) ==
        "error[not-close]: `y[0]` is 1, expected 1.5 within rtol 0.001 and atol 1e-05; 1 of 1 "
        "element fails, by at most 0.5 (absolute) and 0.333333 (relative)");
  CHECK_FALSE(ValidateClose("y", Floats({0.1F}), Doubles({0.1}), {0, 0}).ok());  // not rounded
  CHECK(ValidateClose("y", Longs({1}), Of<int32_t>(DType::kInt32, {1}))[0].code ==
        "dtype-mismatch");
  CHECK(ValidateClose("y", Floats({1}), Complexes({1, 0}))[0].code == "dtype-mismatch");
}

TEST_CASE("A NaN after the first mismatch is counted") {
  CHECK(Outcome(ValidateClose("y", Floats({1.0002F, kNan, 50}), Floats({1, 1, 1}))) ==
        "error[not-close]: `y[0]` is 1.0002, expected 1 within rtol 1.3e-06 and atol 1e-05; 3 of 3 "
        "elements fail (1 nan, 0 infinite), by at most 49 (absolute) at `y[2]` and 49 (relative) "
        "at `y[2]`");
}

TEST_CASE("Complex numbers compare by modulus") {
  CHECK(ValidateClose("z", Complexes({3, 4}), Complexes({0, 0}), {0, 5}).ok());
  CHECK(ValidateClose("z", Complexes({1e6, 1}), Complexes({1e6, 0})).ok());
  CHECK(Outcome(ValidateClose("z", Complexes({3, -3}), Complexes({0, 1}), {0, 4.5})) ==
        "error[not-close]: `z[0]` is (3-3j), expected (0+1j) within rtol 0 and atol 4.5; 1 of 1 "
        "element fails, by at most 5 (absolute) and 5 (relative)");
  CHECK(ValidateClose("z", Complexes({kInf, 0}), Complexes({kInf, -0.0F})).ok());
  CHECK_FALSE(ValidateClose("z", Complexes({kInf, 0}), Complexes({kInf, 1e-9F})).ok());
  CHECK_FALSE(ValidateClose("z", Complexes({kNan, 0}), Complexes({kNan, 0})).ok());
  CHECK(ValidateClose("z", Complexes({kNan, 0}), Complexes({1, kNan}), {0, 0, true}).ok());
  const auto wide = [](double real, double imag) {
    return Of(DType::kComplex128, {real, imag}).Shaped({1});
  };
  CHECK(ValidateClose("z", Complexes({0.1F, 0.2F}), wide(0.1, 0.2)).ok());
  CHECK(ValidateClose("z", wide(1.7e308, 1.7e308), wide(1.7e308, 1.7e308), {0, 0}).ok());
  CHECK_FALSE(ValidateClose("z", wide(1.7e308, 1.6e308), wide(1.7e308, 1.7e308)).ok());
}

}  // namespace opvet::close_test
