// Statistics and step-to-step differences, against results in exact arithmetic.
#include "opvet/values.hpp"

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "conformance/support/corpus.hpp"

namespace {

using conformance::Json;
using opvet::DType;
using opvet::Scalar;

Scalar ScalarOf(const Json& value) {
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_number_unsigned()) return value.get<uint64_t>();
  if (value.is_number_integer()) return value.get<int64_t>();
  if (value.is_number()) return value.get<double>();
  const auto text = value.get<std::string>();
  if (text == "nan" || text == "inf" || text == "-inf") return std::stod(text);
  return Scalar::Integer(text[0] == '-', std::stoull(text.substr(text[0] == '-' ? 1 : 0)));
}

/// Requires a value that float16 holds.
uint64_t HalfBits(double value) {
  const uint64_t sign = std::signbit(value) ? 0x8000 : 0;
  if (!std::isfinite(value)) return sign | (std::isnan(value) ? 0x7e00U : 0x7c00U);
  const int exponent = std::max(std::ilogb(value), -14);
  return sign | (static_cast<uint64_t>(std::ldexp(std::abs(value), 10 - exponent)) +
                 (static_cast<uint64_t>(exponent + 14) << 10U));
}

uint64_t BitsOf(const Scalar& value, DType dtype) {
  if (dtype == DType::kFloat64) return __builtin_bit_cast(uint64_t, value.real());
  if (dtype == DType::kFloat16) return HalfBits(value.real());
  if (dtype == DType::kFloat32 || dtype == DType::kBFloat16) {
    return __builtin_bit_cast(uint32_t, static_cast<float>(value.real())) >> (32 - BitWidth(dtype));
  }
  return value.is_negative() ? 0 - value.magnitude() : value.magnitude();
}

class Tensor {
 public:
  Tensor(const Json& test, const char* field)
      : dtype_(opvet::ParseDType(test["dtype"].get<std::string>()).OrThrow()),
        shape_(test["shape"].get<std::vector<int64_t>>()) {
    for (const Json& value : test[field]) {
      const uint64_t bits = BitsOf(ScalarOf(value), dtype_);
      for (int at = 0; at < BitWidth(dtype_); at += 8) bytes_ += static_cast<char>(bits >> at);
    }
  }

  opvet::TensorView view() const { return {bytes_.data(), dtype_, shape_, {}, bytes_.size()}; }

 private:
  DType dtype_;
  std::vector<int64_t> shape_;
  std::string bytes_;
};

bool Agrees(const opvet::Statistics& found, const Json& expected) {
  if (expected.contains("true_count")) {
    return expected == Json{{"count", found.count},
                            {"true_count", found.positive_count},
                            {"false_count", found.zero_count}};
  }
  const auto exact = [&](const std::optional<Scalar>& value, const char* field) {
    return expected.at(field).is_null() ? !value : value == ScalarOf(expected[field]);
  };
  const auto close = [&](const std::optional<double>& value, const char* field) {
    if (expected.at(field).is_null()) return !value;
    const double error = 1e-12 * expected["abs_mean"].get<double>();
    return value && std::abs(*value - expected[field].get<double>()) <= error;
  };
  return exact(found.count, "count") && exact(found.finite_count, "finite_count") &&
         exact(found.nan_count, "nan_count") && exact(found.pos_inf_count, "pos_inf_count") &&
         exact(found.neg_inf_count, "neg_inf_count") && exact(found.zero_count, "zero_count") &&
         exact(found.negative_count, "negative_count") &&
         exact(found.positive_count, "positive_count") && exact(found.min, "min") &&
         exact(found.max, "max") && close(found.mean, "mean") && close(found.abs_mean, "abs_mean");
}

/// NaN is the same as NaN, and -0 not the same as +0.
bool Same(const Scalar& found, const Json& json) {
  const Scalar expected = ScalarOf(json);
  if (std::isnan(expected.real())) return std::isnan(found.real());
  return found == expected && std::signbit(found.real()) == std::signbit(expected.real());
}

opvet::Result<opvet::TensorDiff> DiffOf(const Json& test) {
  opvet::TensorStore store;
  store.Put("x", Tensor(test, "previous").view()).OrThrow();
  store.SetStep(1).OrThrow();
  store.Put("x", Tensor(test, "current").view()).OrThrow();
  return store.Diff("x", ScalarOf(test["tolerance"]).real());
}

}  // namespace

int main(int argc, char** argv) {
  const Json corpus =
      conformance::ReadJson(conformance::CorpusFrom(argc, argv) / "values/tensor_stats.json");
  conformance::Score score;
  for (const Json& test : corpus["statistics"]) {
    const opvet::Statistics found = ComputeStatistics(Tensor(test, "values").view()).OrThrow();
    score.Record("statistics", Agrees(found, test["expected"]),
                 fmt::format("{} gives {}", test.dump(), found));
  }
  for (const Json& test : corpus["diffs"]) {
    const opvet::TensorDiff found = DiffOf(test).OrThrow();
    const Json& expected = test.at("expected");
    const Json& values = expected.at("diff");
    score.Record(
        "differences",
        std::equal(found.values.begin(), found.values.end(), values.begin(), values.end(), Same) &&
            Agrees(found.statistics, expected.at("diff_statistics")),
        fmt::format("{} gives {}", test.dump(), found.statistics));
  }
  for (const Json& test : corpus["rejected_diffs"]) {
    const opvet::Report report = DiffOf(test).report();
    score.Record("refused tolerances", !report.ok() && report[0].subject == "tolerance",
                 test.dump());
  }
  return score.Finish("Tensor values");
}
