// Where an owner is given a shared pointer, its count tells of a leak or a second release.
#include <doctest/doctest.h>

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

#include "opvet/core.hpp"
#include "opvet/core/boxed.hpp"
#include "opvet/core/callable.hpp"

namespace opvet::ownership_test {

using Token = std::shared_ptr<int>;

TEST_CASE("a Result copies, moves and drops its value") {
  const Token token = std::make_shared<int>(7);
  Result<Token> first = token;
  Result<Token> second = Fail("code", "x", "is wrong");
  second = first;
  CHECK(token.use_count() == 3);
  CHECK(second.report().empty());
  second = std::as_const(second);
  CHECK(**second == 7);
  first.Merge(Fail("code", "x", "is wrong"));
  CHECK(token.use_count() == 2);
  second = std::move(first);
  CHECK(!second.ok());
  CHECK(token.use_count() == 1);
}

TEST_CASE("a Result holds a value that only moves") {
  Result<std::unique_ptr<int>> first = std::make_unique<int>(7);
  Result<std::unique_ptr<int>> second = std::move(first);
  CHECK(*std::move(second).OrThrow() == 7);
}

TEST_CASE("the elements of a HeapVector stay in place when it moves") {
  const Token token = std::make_shared<int>(7);
  detail::HeapVector<Token> list;
  list.resize(5, token);
  const Token* first = list.data();
  detail::HeapVector<Token> moved = std::move(list);
  CHECK(moved.data() == first);
  list = moved;
  CHECK(token.use_count() == 11);
  moved = {};
  list.pop_back();
  CHECK(token.use_count() == 5);
}

TEST_CASE("an element that fails to be made is not added") {
  struct Refusing {
    explicit Refusing(int size) : token(std::make_shared<int>(size)) {
      if (size < 0) throw std::invalid_argument("negative");
    }
    Token token;
  };
  detail::InlineVector<Refusing, 1> list;
  list.emplace_back(1);
  CHECK_THROWS_WITH(list.emplace_back(-1), "negative");
  CHECK(list.size() == 1);
  CHECK(*list.back().token == 1);
}

TEST_CASE("a Boxed value is copied, and keeps its address when it moves") {
  detail::Boxed<Token> box;
  *box = std::make_shared<int>(7);
  const Token* address = &*box;
  const detail::Boxed<Token> moved = std::move(box);
  CHECK(&*moved == address);
  box = moved;
  CHECK(&*box != address);
  CHECK(box->use_count() == 2);
}

int Twice(int n) { return 2 * n; }

TEST_CASE("a Callable takes any function, which its copies share") {
  const Token token = std::make_shared<int>(7);
  detail::Callable<int(int)> function = [token](int n) { return n + *token; };
  detail::Callable<int(int)> copy = function;
  CHECK(token.use_count() == 2);
  function = Twice;
  CHECK(function(4) == 8);
  CHECK(copy(4) == 11);
  copy = std::function<int(int)>(Twice);
  CHECK(copy(5) == 10);
  CHECK(token.use_count() == 1);
}

TEST_CASE("a list may grow by one of its own elements") {
  ShapeList shapes{{"n", 2}};
  while (shapes.size() < 20) shapes.emplace_back(shapes[0]);
  shapes.resize(100, shapes[0]);
  for (const Shape& shape : shapes) CHECK(shape.ToString() == "[n, 2]");
}

TEST_CASE("a Result holds a const value, and lets a failing move throw") {
  const Result<const Shape> shape = Shape{2, 3};
  CHECK(Result<const Shape>(shape)->ToString() == "[2, 3]");
  struct CopyOnly {
    const std::string name;
  };
  static_assert(!std::is_nothrow_move_constructible_v<Result<CopyOnly>>);
  static_assert(std::is_nothrow_move_constructible_v<Result<Shape>>);
}

}  // namespace opvet::ownership_test
