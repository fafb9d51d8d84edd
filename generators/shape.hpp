#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace supercall {

// What the depths of a sweep have in common. More is quicker, and is right only where the
// `independence` benchmark shows no effect.
enum class Sharing : std::uint8_t { nothing, process, hierarchy };

// One form of call chain. The Ruby fragments are fmt templates: {i} is a level from 1 to the depth,
// {below} is i - 1, and {n} is the depth.
struct Shape {
  std::string_view name;
  std::string_view description;
  std::string_view needs_ruby = "2.5";
  std::string_view bottom = "class C0; def foo; 1; end; end";
  std::string_view level = "class C{i} < C{below}; def foo; super; end; end";
  // Stands between the chain and the loops that call it.
  std::string_view scope;
  // With more than one receiver this is an Array of them, and the loop takes them in turn.
  std::string_view receiver = "C{n}.new";
  int receivers = 1;
  std::string_view call = "foo";
  // Ruby that is true when `result` is right.
  std::string_view right_answer = "result == 1";
  // 0 where the method at the bottom is not written in Ruby.
  int bottom_frames = 1;
  Sharing sharing = Sharing::process;
};

std::span<const Shape> catalogue();

// nullptr if there is none.
const Shape* find_shape(std::string_view name);

// The shape that `misspelt` most resembles.
const Shape& closest_shape(std::string_view misspelt);

}  // namespace supercall
