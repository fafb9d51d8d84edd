#include "results/table/document.hpp"

#include <fmt/format.h>

#include <cmath>

namespace supercall {

Field Field::of(std::optional<double> value) {
  if (!value || !std::isfinite(*value)) return {};
  // Whole numbers in full; the rest to seven digits, and never with an exponent.
  const double magnitude = *value == 0 ? 0 : std::floor(std::log10(std::abs(*value)));
  const int decimals =
      *value == std::trunc(*value) ? 0 : std::max(0, 6 - static_cast<int>(magnitude));
  std::string text = fmt::format("{:.{}f}", *value, decimals);
  if (decimals > 0) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return {.text = std::move(text), .number = value};
}

}  // namespace supercall
