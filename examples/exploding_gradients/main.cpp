// Trains a tiny network with a learning rate that is too high. A watch on the global gradient norm
// sees the explosion coming, and one sweep of the store then finds the first NaN.
#include <fmt/format.h>

#include <array>
#include <cstddef>
#include <opvet/values.hpp>

namespace {

constexpr size_t kInputs = 4;
constexpr size_t kHidden = 8;
constexpr size_t kSamples = 16;
constexpr float kLearningRate = 1.0F;

/// Numbers in [-1, 1) that are the same on every platform.
float Noise(size_t seed) { return static_cast<float>((seed * seed * 31 + seed * 7) % 64) / 32 - 1; }

template <size_t kRows, size_t kColumns>
struct Matrix {
  float& operator()(size_t row, size_t column) { return data[row * kColumns + column]; }
  float operator()(size_t row, size_t column) const { return data[row * kColumns + column]; }
  opvet::TensorView view() const {
    return {data.data(), opvet::DType::kFloat32, {kRows, kColumns}};
  }

  void Randomize(size_t seed) {
    for (float& value : data) value = Noise(seed++);
  }
  void Descend(const Matrix& gradient) {
    for (size_t i = 0; i < data.size(); ++i) data[i] -= kLearningRate * gradient.data[i];
  }

  std::array<float, kRows * kColumns> data{};
};

/// y = w2 . leaky_relu(w1 x)
struct Network {
  Matrix<kHidden, kInputs> w1;
  Matrix<1, kHidden> w2;
};

/// What one step computes, in that order.
struct Pass {
  Matrix<kSamples, kHidden> hidden;
  Matrix<kSamples, 1> error;  // against the sum of the inputs
  Network grad;               // of the mean squared error
};

Pass Run(const Network& net, const Matrix<kSamples, kInputs>& x) {
  const auto slope = [](float value) { return value > 0 ? 1.0F : 0.125F; };
  Pass pass;
  for (size_t s = 0; s < kSamples; ++s) {
    for (size_t i = 0; i < kInputs; ++i) pass.error(s, 0) -= x(s, i);
    for (size_t h = 0; h < kHidden; ++h) {
      for (size_t i = 0; i < kInputs; ++i) pass.hidden(s, h) += net.w1(h, i) * x(s, i);
      pass.hidden(s, h) *= slope(pass.hidden(s, h));
      pass.error(s, 0) += net.w2(0, h) * pass.hidden(s, h);
    }
    const float error_grad = 2 * pass.error(s, 0) / kSamples;
    for (size_t h = 0; h < kHidden; ++h) {
      pass.grad.w2(0, h) += error_grad * pass.hidden(s, h);
      const float hidden_grad = error_grad * net.w2(0, h) * slope(pass.hidden(s, h));
      for (size_t i = 0; i < kInputs; ++i) pass.grad.w1(h, i) += hidden_grad * x(s, i);
    }
  }
  return pass;
}

}  // namespace

int main() {
  Network net;
  Matrix<kSamples, kInputs> x;
  net.w1.Randomize(0);
  net.w2.Randomize(50);
  x.Randomize(100);

  const opvet::Watch bounded(opvet::Metric::kNorm, opvet::AtMost(100));
  opvet::TensorStore store;
  for (int step = 0; step < 100; ++step) {
    const Pass pass = Run(net, x);
    store.SetStep(step).OrThrow();
    store.Put("hidden", pass.hidden.view()).OrThrow();
    store.Put("error", pass.error.view()).OrThrow();
    store.Put("w2.grad", pass.grad.w2.view()).OrThrow();
    store.Put("w1.grad", pass.grad.w1.view()).OrThrow();

    opvet::Statistics grads = opvet::ComputeStatistics(pass.grad.w1.view()).OrThrow();
    grads.Merge(opvet::ComputeStatistics(pass.grad.w2.view()).OrThrow());
    const opvet::Report report = bounded.Validate("grads", grads);
    if (grads.nan_count > 0) {
      fmt::print("step {}: {}\n\n", step, report);
      fmt::print("{}\n", store.ValidateAll({opvet::Metric::kNanCount, opvet::EqualTo(0)}));
      return 0;
    }
    // A real loop would clip the gradients on a hit, or stop. This one carries on to the NaN.
    fmt::print("step {}: gradient norm {:.4g}, {}\n", step, grads.norm.value_or(0),
               report.ok() ? "ok" : report[0].code);

    net.w1.Descend(pass.grad.w1);
    net.w2.Descend(pass.grad.w2);
  }
  fmt::print("no gradient went NaN\n");
  return 1;
}
