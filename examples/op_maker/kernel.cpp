#include "kernel.hpp"

#include <algorithm>
#include <cstddef>
#include <limits>

#include "opvet/testing.hpp"
#include "opvet/values.hpp"

namespace maker {
namespace {

constexpr float kNothing = -std::numeric_limits<float>::infinity();

float MaxOf(const std::vector<float>& row, int64_t first, int64_t last) {
  float best = kNothing;
  for (int64_t i = first; i < last; ++i) best = std::max(best, row.at(static_cast<size_t>(i)));
  return best;
}

/// The definition: it pads the row, and takes each window whole.
void ReferenceMaxPool(const std::vector<float>& row, const Window& window,
                      std::vector<float>* out) {
  std::vector<float> padded(static_cast<size_t>(window.padding), kNothing);
  padded.insert(padded.end(), row.begin(), row.end());
  padded.resize(padded.size() + static_cast<size_t>(window.padding), kNothing);
  int64_t start = 0;
  for (float& result : *out) {
    result = MaxOf(padded, start, start + window.size);
    start += window.stride;
  }
}

}  // namespace

// Its bug: a window that starts in the padding is moved into the row whole, not cut short.
void FirstMaxPool(const std::vector<float>& row, const Window& window, std::vector<float>* out) {
  int64_t start = -window.padding;
  for (float& result : *out) {
    const int64_t first = std::max<int64_t>(start, 0);
    result = MaxOf(row, first, std::min(first + window.size, static_cast<int64_t>(row.size())));
    start += window.stride;
  }
}

void MendedMaxPool(const std::vector<float>& row, const Window& window, std::vector<float>* out) {
  int64_t start = -window.padding;
  for (float& result : *out) {
    result = MaxOf(row, std::max<int64_t>(start, 0),
                   std::min(start + window.size, static_cast<int64_t>(row.size())));
    start += window.stride;
  }
}

opvet::OpSchema MaxPool1d() {
  opvet::OpSchema op("max_pool1d");
  op.AddInput("X", opvet::DType::kFloat32, "length");
  op.AddOutput("Out", opvet::DType::kFloat32, "(length+2*padding-ksize)//stride+1");
  op.AddAttr<int>("ksize").Between(1, 8);
  op.AddAttr<int>("stride").SetDefault(1).Between(1, 8);
  op.AddAttr<int>("padding").SetDefault(0).AtLeast(0);
  return op.SetShapeRule([](opvet::ShapeContext& c) {
    c.Where("length", opvet::AtLeast(1) && opvet::AtLeast(c.Get("ksize") - 2 * c.Get("padding")));
    c.Where("padding", opvet::AtMost(opvet::FloorDiv(c.Get("ksize"), 2)));
  });
}

std::string TestKernel(MaxPool kernel) {
  const opvet::OpCases cases = opvet::GenerateCases(MaxPool1d(), {/*seed=*/1, /*count=*/200});
  cases.report.OrThrow();
  size_t valid = 0;
  size_t passed = 0;
  std::string failure;
  for (const opvet::OpCase& c : cases) {
    if (!c.code.empty()) continue;  // the schema keeps these from the kernel
    const Window window{*c.attrs.Find<int>("ksize"), c.attrs.GetOr("stride", 1),
                        c.attrs.GetOr("padding", 0)};
    std::vector<float> row(static_cast<size_t>(c.inputs[0]->shape[0].size()));
    for (size_t i = 0; i < row.size(); ++i) row[i] = static_cast<float>(i * 3 % 7);

    const opvet::Shape& shape = c.outputs[0].shape;
    std::vector<float> actual(static_cast<size_t>(shape[0].size()));
    std::vector<float> expected = actual;
    kernel(row, window, &actual);
    ReferenceMaxPool(row, window, &expected);
    const opvet::Report report =
        opvet::ValidateClose("Out", {actual.data(), opvet::DType::kFloat32, shape},
                             {expected.data(), opvet::DType::kFloat32, shape});
    ++valid;
    if (report.ok()) ++passed;
    if (!report.ok() && failure.empty())
      failure = fmt::format("; the first failure is\n{}\n{}", c, report);
  }
  return fmt::format("passes {} of {} valid cases{}", passed, valid, failure);
}

}  // namespace maker
