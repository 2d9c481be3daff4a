// Shape validators beside hand-written loops that refuse the same inputs and give the same sizes.
#include <algorithm>
#include <vector>

#include "opvet/rules.hpp"
#include "support/bench.hpp"

namespace {

using Ints = std::vector<int64_t>;

struct Sizes {
  int64_t at[8];
  size_t count = 0;
};

bool BroadcastByHand(const Ints& a, const Ints& b, Sizes* out) {
  const size_t rank = std::max(a.size(), b.size());
  if (rank > 8) return false;
  for (size_t back = rank; back > 0; --back) {
    const int64_t x = back > a.size() ? 1 : a[a.size() - back];
    const int64_t y = back > b.size() ? 1 : b[b.size() - back];
    if (x < 0 || y < 0 || (x != y && x != 1 && y != 1)) return false;
    out->at[out->count++] = x == 1 ? y : x;
  }
  return true;
}

bool AxesByHand(const Ints& axes, size_t rank, Sizes* out, uint64_t* seen) {
  if (rank > 8) return false;
  for (int64_t axis : axes) {
    if (axis < 0) axis += static_cast<int64_t>(rank);
    if (static_cast<size_t>(axis) >= rank || (*seen >> axis & 1U) != 0) return false;
    *seen |= uint64_t{1} << axis;
    out->at[out->count++] = axis;
  }
  return true;
}

bool ReduceByHand(const Ints& x, const Ints& axes, Sizes* out) {
  Sizes normalized;
  uint64_t seen = 0;
  if (!AxesByHand(axes, x.size(), &normalized, &seen)) return false;
  for (size_t axis = 0; axis < x.size(); ++axis) {
    if (x[axis] < 0) return false;
    if ((seen >> axis & 1U) == 0) out->at[out->count++] = x[axis];
  }
  return true;
}

template <typename Ours, typename ByHand>
void Compare(const std::string& name, Ours ours, ByHand by_hand) {
  Sizes sizes;
  const auto result = ours();
  bench::Require(result.ok() && by_hand(&sizes) &&
                     std::equal(result->begin(), result->end(), sizes.at, sizes.at + sizes.count),
                 name);
  bench::Add(name + "/opvet", [ours] { bench::Escape(ours()); });
  bench::Add(name + "/by_hand", [by_hand] {
    Sizes out;
    bench::Escape(by_hand(&out));
    bench::Escape(out);
  });
  bench::Within(2.5, name + "/opvet", name + "/by_hand");
  bench::NoAllocation(name + "/opvet");
}

}  // namespace

void bench::Declare() {
  static Ints a = {8, 1, 56, 1}, b = {1, 64, 56, 56}, axes = {0, -1, 2}, w = {32, 64, 3, 3};
  static opvet::ConvOptions options;
  options.strides = {2, 2};
  options.pads_begin = options.pads_end = options.dilations = {1, 1};
  Compare(
      "broadcast", [] { return opvet::Broadcast(a, b); },
      [](Sizes* out) { return BroadcastByHand(a, b, out); });
  Compare(
      "axes", [] { return opvet::NormalizeAxes(axes, b.size()); },
      [](Sizes* out) {
        uint64_t seen = 0;
        return AxesByHand(axes, b.size(), out, &seen);
      });
  Compare(
      "reduce", [] { return opvet::ReduceShape(b, axes); },
      [](Sizes* out) { return ReduceByHand(b, axes, out); });
  Require(*opvet::ConvShape(b, w, options) == opvet::Shape{1, 32, 28, 28}, "conv_shape");
  Add("conv_shape", [] { Escape(opvet::ConvShape(b, w, options)); });
  AtMostNanoseconds(50, "conv_shape");
  NoAllocation("conv_shape");
}
