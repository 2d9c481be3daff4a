// A kernel of max pooling, and its test, which takes its cases from the op's schema.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "opvet/ops.hpp"

namespace maker {

struct Window {
  int64_t size;
  int64_t stride;
  int64_t padding;
};

/// Pools one row into `out`, which has its size already.
using MaxPool = void (*)(const std::vector<float>& row, const Window& window,
                         std::vector<float>* out);

void FirstMaxPool(const std::vector<float>& row, const Window& window, std::vector<float>* out);
void MendedMaxPool(const std::vector<float>& row, const Window& window, std::vector<float>* out);

opvet::OpSchema MaxPool1d();

/// How many cases it passed, and the first that it failed.
std::string TestKernel(MaxPool kernel);

}  // namespace maker
