#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace supercall {

// What the depths of a sweep have in common. More is quicker, and is right only where the
// `independence` benchmark shows no effect.
enum class Sharing : std::uint8_t { nothing, process, hierarchy };

// One form of call chain. In its Ruby, %{n} is the depth; in `level`, %{i} counts from 1 to the
// depth and %{below} is one less.
struct Shape {
  std::string name;
  std::string description = "a shape of your own";
  std::string needs_ruby = "2.5";
  std::string bottom = "class C0; def foo; 1; end; end";
  std::string level = "class C%{i} < C%{below}; def foo; super; end; end";
  // Stands between the chain and the loops that call it.
  std::string scope;
  // With more than one receiver this is an Array of them, and the loop takes them in turn.
  std::string receiver = "C%{n}.new";
  int receivers = 1;
  std::string call = "foo";
  // Ruby that is true when `result` is right, or empty.
  std::string check;
  // What __FILE__ is in its code. Empty for the catalogue's, of which alone the rest is known.
  std::string file;
  Sharing sharing = Sharing::nothing;
  // The methods written in Ruby that a call enters at each level, and at the bottom.
  int level_frames = 1;
  int bottom_frames = 1;

  [[nodiscard]] bool is_ours() const { return file.empty(); }
};

// From shapes/catalogue.yml.
std::span<const Shape> catalogue();

// nullptr if there is none.
const Shape* find_shape(std::string_view name, std::span<const Shape> among = catalogue());

// The shape that `misspelt` most resembles.
const Shape& closest_shape(std::string_view misspelt, std::span<const Shape> among = catalogue());

}  // namespace supercall
