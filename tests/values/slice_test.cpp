#include "opvet/values/slice.hpp"

#include "values/fixture.hpp"

namespace opvet::slice_test {

/// Slices 0, 1, 2, ... in the given shape.
std::string Take(ShapeView shape, std::string_view slice) {
  constexpr int8_t kCounting[] = {0, 1, 2, 3, 4, 5, 6, 7};
  TensorStore store;
  REQUIRE(store.Put("x", {kCounting, DType::kInt8, shape}).ok());
  const Result<TensorReading> part = store.Read("x", slice);
  if (!part.ok()) return Outcome(part.report());
  return part->slice_shape.ToString() + " " + detail::Show(part->values);
}

TEST_CASE("Slices mean what they do in NumPy") {
  const std::pair<const char*, const char*> kCases[] = {
      {"[2]", "[] [2]"},
      {"[-5]", "[] [0]"},
      {"[:]", "[5] [0, 1, 2, 3, 4]"},
      {"[1:4:2]", "[2] [1, 3]"},
      {"[-2:]", "[2] [3, 4]"},
      {"[-99:+2:]", "[2] [0, 1]"},
      {"[3:1]", "[0] []"},
      {"[5:]", "[0] []"},
      {"[::-2]", "[3] [4, 2, 0]"},
      {"[99:1:-1]", "[3] [4, 3, 2]"},
      {"[1:-99:-1]", "[2] [1, 0]"},
      {"[-99::-1]", "[0] []"},
      {"[:-1:-1]", "[0] []"},
      {"[3:99999999999999999999999]", "[2] [3, 4]"},
      {"[::-99999999999999999999999]", "[1] [4]"},
      {" [ 1 : 3 ] ", "[2] [1, 2]"}};
  for (const auto& [slice, expected] : kCases) CHECK(Take({5}, slice) == expected);
  CHECK(Take({}, "[]") == "[] [0]");
  CHECK(Take({2, 2, 2}, "[::-1, -1, :]") == "[2, 2] [6, 7, 2, 3]");
  CHECK(Take({2, 0}, "[1, ::-1]") == "[0] []");
}

TEST_CASE("A bad slice is an error") {
  const auto refusal = [](const std::string& found, const char* slice, const char* expected) {
    return fmt::format("error[bad-slice]: `x` [2, 3] has {} in the slice \"{}\", expected {}",
                       found, slice, expected);
  };
  const char* syntax = "an integer or start:stop:step";
  const char* kCases[][3] = {{"0, 1", "no enclosing brackets", "[item, ...]"},
                             {"", "no enclosing brackets", "[item, ...]"},
                             {"[]", "0 items", "2"},
                             {"[0]", "1 item", "2"},
                             {"[0, 1,]", "3 items", "2"},
                             {"[0,]", "\"\" for axis 1", syntax},
                             {"[..., 0]", "\"...\" for axis 0", syntax},
                             {"[0, 1.5]", "\"1.5\" for axis 1", syntax},
                             {"[0, 1:2:3:4]", "\"1:2:3:4\" for axis 1", syntax},
                             {"[0, :::]", "\":::\" for axis 1", syntax},
                             {"[0, ::0]", "\"::0\" for axis 1", "a step other than 0"},
                             {"[2, 0]", "\"2\" for axis 0", "an index in [-2, 1]"},
                             {"[0, -4]", "\"-4\" for axis 1", "an index in [-3, 2]"}};
  for (const auto& [slice, found, expected] : kCases) {
    CHECK(Take({2, 3}, slice) == refusal(found, slice, expected));
  }
  CHECK(Take({2, 2, 2}, "[:, :, :]") ==
        "error[bad-slice]: `x` [2, 2, 2] has 3 ranges in the slice \"[:, :, :]\", expected at most "
        "2");
  CHECK(Take({0}, "[0]") ==
        "error[bad-slice]: `x` [0] has \"0\" for axis 0 in the slice \"[0]\", expected a range, as "
        "the axis is empty");
  CHECK(Take({2}, std::string(4097, ' ')) ==
        "error[limit-exceeded]: `x` has a slice of 4097 bytes, expected at most 4096");
}

}  // namespace opvet::slice_test
