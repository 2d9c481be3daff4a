// Trains a tiny network with a learning rate that is too high, and lets watches say where it fails.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <opvet/values.hpp>
#include <string>

namespace {

constexpr size_t kInputs = 4;
constexpr size_t kHidden = 8;
constexpr size_t kSamples = 16;

/// Numbers in [-1, 1) that are the same on every platform.
float Noise(size_t seed) { return static_cast<float>((seed * seed * 31 + seed * 7) % 64) / 32 - 1; }

/// y = w2 . relu(w1 x)
struct Network {
  std::array<float, kHidden * kInputs> w1{};
  std::array<float, kHidden> w2{};
};

/// The mean squared error against the sum of the inputs, and its gradient.
float Backward(const Network& net, Network* grad) {
  float loss = 0;
  for (size_t sample = 0; sample < kSamples; ++sample) {
    const auto x = [sample](size_t i) { return Noise(100 + sample * kInputs + i); };
    std::array<float, kHidden> hidden{};
    float error = 0;
    for (size_t i = 0; i < kInputs; ++i) error -= x(i);
    for (size_t h = 0; h < kHidden; ++h) {
      for (size_t i = 0; i < kInputs; ++i) hidden[h] += net.w1[h * kInputs + i] * x(i);
      error += net.w2[h] * std::max(hidden[h], 0.0F);
    }
    loss += error * error / kSamples;
    const float slope = 2 * error / kSamples;
    for (size_t h = 0; h < kHidden; ++h) {
      if (hidden[h] <= 0) continue;
      grad->w2[h] += slope * hidden[h];
      for (size_t i = 0; i < kInputs; ++i) grad->w1[h * kInputs + i] += slope * net.w2[h] * x(i);
    }
  }
  return loss;
}

/// Requires finite values that are not all the same.
void PrintHistogram(const opvet::TensorReading& tensor) {
  const opvet::Statistics& stats = *tensor.statistics;
  const double low = stats.min->real();
  const double high = stats.max->real();
  fmt::print("\n{} {}: {} zero, min {:.4g}, max {:.4g}, mean {:.4g}, abs mean {:.4g}\n",
             tensor.name, tensor.spec, stats.zero_count, low, high, *stats.mean, *stats.abs_mean);
  std::array<size_t, 6> bins{};
  const double width = (high - low) / bins.size();
  for (const opvet::Scalar& value : tensor.values) {
    ++bins[std::min(static_cast<size_t>((value.real() - low) / width), bins.size() - 1)];
  }
  for (size_t i = 0; i < bins.size(); ++i) {
    fmt::print("{:>10.4g} |{}\n", low + width * static_cast<double>(i), std::string(bins[i], '#'));
  }
}

}  // namespace

int main() {
  Network net;
  for (size_t i = 0; i < net.w1.size(); ++i) net.w1[i] = Noise(i);
  for (size_t i = 0; i < net.w2.size(); ++i) net.w2[i] = Noise(50 + i);
  constexpr float kLearningRate = 1.0F;

  const opvet::Watch watches[] = {{opvet::Metric::kMax, opvet::AtMost(1000)},
                                  {opvet::Metric::kMin, opvet::AtLeast(-1000)},
                                  {opvet::Metric::kAbsMean, opvet::AtLeast(1e-9)}};
  opvet::TensorStore store;
  for (int step = 0; step < 100; ++step) {
    Network grad;
    fmt::print("step {}: loss {:.4g}\n", step, Backward(net, &grad));

    store.SetStep(step).OrThrow();
    store.Put("w1.grad", {grad.w1.data(), opvet::DType::kFloat32, {kHidden, kInputs}}).OrThrow();
    store.Put("w2.grad", {grad.w2.data(), opvet::DType::kFloat32, {kHidden}}).OrThrow();
    for (const char* name : {"w1.grad", "w2.grad"}) {
      opvet::Report report;
      for (const opvet::Watch& watch : watches) report.Merge(store.Validate(name, watch));
      if (report.ok()) continue;
      fmt::print("{}\n", report);
      PrintHistogram(store.Read(name).OrThrow());
      return 0;
    }

    for (size_t i = 0; i < net.w1.size(); ++i) net.w1[i] -= kLearningRate * grad.w1[i];
    for (size_t i = 0; i < net.w2.size(); ++i) net.w2[i] -= kLearningRate * grad.w2[i];
  }
  fmt::print("no watch fired\n");
  return 1;
}
