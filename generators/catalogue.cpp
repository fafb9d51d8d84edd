#include <algorithm>
#include <array>
#include <numeric>
#include <utility>
#include <vector>

#include "generators/shape.hpp"

namespace supercall {
namespace {

constexpr std::string_view kTwoArguments = "class C0; def foo(x, y); y; end; end";
constexpr std::string_view kYields = "class C0; def foo; yield; end; end";
constexpr std::string_view kIncludedInEach =
    "module M{i}; def foo; super; end; end; CLASSES.each {{ |c| c.include M{i} }}";

constexpr std::array kCatalogue{
    Shape{.name = "zsuper",
          .description = "bare super, with no arguments",
          .sharing = Sharing::hierarchy},
    Shape{.name = "explicit",
          .description = "super(x, y)",
          .bottom = kTwoArguments,
          .level = "class C{i} < C{below}; def foo(x, y); super(x, y); end; end",
          .call = "foo(2, 1)"},
    Shape{.name = "optional",
          .description = "bare super from a method with an optional argument",
          .bottom = "class C0; def foo(x, y = 1); y; end; end",
          .level = "class C{i} < C{below}; def foo(x, y = 1); super; end; end",
          .call = "foo(2)",
          .sharing = Sharing::hierarchy},
    Shape{.name = "splat",
          .description = "bare super from a method that takes *args",
          .bottom = "class C0; def foo(*args); args[1]; end; end",
          .level = "class C{i} < C{below}; def foo(*args); super; end; end",
          .call = "foo(2, 1)",
          .sharing = Sharing::hierarchy},
    Shape{.name = "kwargs",
          .description = "bare super from a method with keyword arguments",
          .bottom = "class C0; def foo(x:, y:); y; end; end",
          .level = "class C{i} < C{below}; def foo(x:, y:); super; end; end",
          .call = "foo(x: 2, y: 1)",
          .sharing = Sharing::hierarchy},
    Shape{.name = "kwsplat",
          .description = "bare super from a method that takes **opts",
          .bottom = "class C0; def foo(**opts); opts[:y]; end; end",
          .level = "class C{i} < C{below}; def foo(**opts); super; end; end",
          .call = "foo(x: 2, y: 1)",
          .sharing = Sharing::hierarchy},
    Shape{.name = "forward",
          .description = "super(...) from a method that takes ...",
          .needs_ruby = "2.7",
          .bottom = kTwoArguments,
          .level = "class C{i} < C{below}; def foo(...); super(...); end; end",
          .call = "foo(2, 1)",
          .sharing = Sharing::hierarchy},
    Shape{.name = "block",
          .description = "bare super passes the caller's block on",
          .bottom = kYields,
          .call = "foo {{ 1 }}"},
    Shape{.name = "blockarg",
          .description = "super(&block)",
          .bottom = kYields,
          .level = "class C{i} < C{below}; def foo(&block); super(&block); end; end",
          .call = "foo {{ 1 }}"},
    Shape{.name = "block-literal",
          .description = "super { }, with a new block at each level",
          .bottom = kYields,
          .level = "class C{i} < C{below}; def foo; super {{ 1 }}; end; end",
          .call = "foo {{ 1 }}"},
    Shape{.name = "include",
          .description = "N modules included in one class",
          .bottom = "class C0; def foo; 1; end; end; class Top < C0; end",
          .level = "module M{i}; def foo; super; end; end; Top.include M{i}",
          .receiver = "Top.new"},
    Shape{.name = "prepend",
          .description = "N modules prepended to one class",
          .level = "module M{i}; def foo; super; end; end; C0.prepend M{i}",
          .receiver = "C0.new"},
    Shape{.name = "singleton",
          .description = "one object extended with N modules",
          .bottom = "class C0; def foo; 1; end; end; OBJECT = C0.new",
          .level = "module M{i}; def foo; super; end; end; OBJECT.extend M{i}",
          .receiver = "OBJECT"},
    Shape{.name = "class-method",
          .description = "super in class methods",
          .bottom = "class C0; def self.foo; 1; end; end",
          .level = "class C{i} < C{below}; def self.foo; super; end; end",
          .receiver = "C{n}"},
    Shape{.name = "initialize",
          .description = "new, through N initializers",
          .bottom = "class C0; def initialize; end; end",
          .level = "class C{i} < C{below}; def initialize; super; end; end",
          .receiver = "C{n}",
          .call = "new",
          .right_answer = "result.instance_of?(receiver)",
          .sharing = Sharing::hierarchy},
    Shape{.name = "define-method",
          .description = "super() in methods made by define_method",
          .level = "class C{i} < C{below}; define_method(:foo) {{ super() }}; end"},
    Shape{.name = "in-block",
          .description = "super inside a block that a Ruby method yields to",
          .bottom = "class C0; def foo; 1; end; def once; yield; end; end",
          .level = "class C{i} < C{below}; def foo; once {{ super }}; end; end"},
    Shape{.name = "refinement",
          .description = "one module refines each of N subclasses",
          .bottom = "class C0; def foo; 1; end; end; module Refinements; end",
          .level = "class C{i} < C{below}; end; "
                   "module Refinements; refine(C{i}) {{ def foo; super; end }}; end",
          .scope = "using Refinements",
          .sharing = Sharing::nothing},
    Shape{.name = "gap",
          .description = "a class without the method between each two levels",
          .level = "class Gap{i} < C{below}; end; class C{i} < Gap{i}; def foo; super; end; end"},
    Shape{.name = "polymorphic",
          .description = "the same N modules included in 3 classes",
          .bottom = "class C0; def foo; 1; end; end; CLASSES = Array.new(3) {{ Class.new(C0) }}",
          .level = kIncludedInEach,
          .receiver = "CLASSES.map(&:new)",
          .receivers = 3,
          .sharing = Sharing::nothing},
    Shape{.name = "megamorphic",
          .description = "the same N modules included in 12 classes",
          .bottom = "class C0; def foo; 1; end; end; CLASSES = Array.new(12) {{ Class.new(C0) }}",
          .level = kIncludedInEach,
          .receiver = "CLASSES.map(&:new)",
          .receivers = 12},
    Shape{.name = "cfunc",
          .description = "the chain ends in a C method, Kernel#itself",
          .bottom = "class C0; end",
          .level = "class C{i} < C{below}; def itself; super; end; end",
          .call = "itself",
          .right_answer = "result.equal?(receiver)",
          .bottom_frames = 0},
    Shape{.name = "attr",
          .description = "the chain ends in an attr_reader",
          .bottom = "class C0; attr_reader :foo; def initialize; @foo = 1; end; end",
          .bottom_frames = 0},
    Shape{.name = "direct",
          .description = "control without super: fooN calls fooN-1",
          .bottom = "class C0; def foo0; 1; end; end",
          .level = "class C0; def foo{i}; foo{below}; end; end",
          .receiver = "C0.new",
          .call = "foo{n}"},
    Shape{.name = "alias-chain",
          .description = "control without super: each level aliases the old method and calls it",
          .level = "class C0; alias foo{below} foo; def foo; foo{below}; end; end",
          .receiver = "C0.new"},
};

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == to[at - 1] ? 0 : 1);
      diagonal = std::exchange(row[at], std::min({replaced, row[at] + 1, row[at - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::span<const Shape> catalogue() { return kCatalogue; }

const Shape* find_shape(std::string_view name) {
  const auto* found = std::ranges::find(kCatalogue, name, &Shape::name);
  return found == kCatalogue.end() ? nullptr : found;
}

const Shape& closest_shape(std::string_view misspelt) {
  return *std::ranges::min_element(
      kCatalogue, {}, [&](const Shape& shape) { return edit_distance(misspelt, shape.name); });
}

}  // namespace supercall
