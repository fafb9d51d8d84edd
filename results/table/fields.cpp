#include "results/table/fields.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>

#include "results/text/units.hpp"

namespace supercall {
namespace {

// Two processes that disagree can give ends with a dozen digits.
constexpr double kUselessWidth = 1000;

int decimals_for(double value) {
  const double size = std::abs(value);
  if (size >= 100) return 1;
  if (size >= 2) return 2;
  return size >= 0.1 || size == 0 ? 3 : 2 - static_cast<int>(std::floor(std::log10(size)));
}

}  // namespace

std::string format_interval(const Estimate& estimate) {
  const auto& [value, low, high] = estimate;
  const int decimals = decimals_for(value.value_or(low.value_or(high.value_or(1))));
  const double scale = std::pow(10.0, decimals);
  const auto down = [&](double end) {
    return fmt::format("{:.{}f}", std::floor(end * scale) / scale, decimals);
  };
  const auto up = [&](double end) {
    return fmt::format("{:.{}f}", std::ceil(end * scale) / scale, decimals);
  };
  if (value && low && high && *low > 0 && *high > kUselessWidth * *low) {
    return fmt::format("{:.{}f} [too wide]", *value, decimals);
  }
  if (value && low && high) {
    return fmt::format("{:.{}f} [{}, {}]", *value, decimals, down(*low), up(*high));
  }
  if (value) return fmt::format("{:.{}f} [no interval]", *value, decimals);
  if (low) return "> " + down(*low);
  return high ? "< " + up(*high) : "-";
}

Field speed_field(const std::optional<Cost>& cost) {
  if (!cost) return {"-"};
  const std::string status(name_of(cost->status));
  if (cost->status == Status::too_fast && cost->ns.high)
    return {"> " + format_si(1e9 / *cost->ns.high)};
  if (!cost->ns.value) return {status, cost->status == Status::failed ? Tone::bad : Tone::plain};
  const std::string speed = format_si(1e9 / *cost->ns.value);
  if (cost->status == Status::ok) return {speed};
  return {cost->measured() ? "~" + speed : fmt::format("{} {}", status, speed), Tone::doubtful};
}

Field cost_field(const std::optional<Cost>& cost) {
  if (!cost || (!cost->ns.high && !cost->ns.value)) return {"-"};
  if (!cost->ns.value) return {"< " + three_digits(cost->ns.high.value_or(0))};
  if (cost->status == Status::ok) return {three_digits(*cost->ns.value)};
  return {'~' + three_digits(*cost->ns.value), Tone::doubtful};
}

Tone tone_of(Verdict verdict) {
  if (verdict == Verdict::inconclusive) return Tone::doubtful;
  if (verdict == Verdict::faster) return Tone::good;
  return verdict == Verdict::slower ? Tone::bad : Tone::plain;
}

std::string time_change(double ratio) {
  const double change = (1 / ratio) - 1;
  if (change >= 1) return three_digits(1 / ratio) + " times the time";
  if (ratio >= 100) return fmt::format("1/{:.0f} of the time", ratio);
  const double percent = 100 * std::abs(change);
  return fmt::format("{:.{}f}% {} time", percent, percent < 10 ? 1 : 0,
                     change > 0 ? "more" : "less");
}

std::string describe(const Executable& executable) {
  if (executable.mode == kNative) return executable.description;
  return fmt::format(
      "{}, {}", executable.description,
      executable.has_jit() ? boost::to_upper_copy(executable.mode) + " on" : "no JIT");
}

// It is the last word in "(2026-07-14 revision 03b6d3f889)", and in trunk's
// "(2026-07-20T10:00:00Z master 1a2b3c4d5e)", where "last_commit=..." can follow the bracket.
std::string revision_of(const Executable& executable) {
  const std::string& text = executable.description;
  const std::size_t close = text.find(')');
  const std::size_t space = close == std::string::npos ? close : text.find_last_of(" (", close);
  return space == std::string::npos ? text : text.substr(space + 1, close - space - 1);
}

Field ratio_field(const Comparison& comparison) {
  return {format_interval(comparison.ratio), tone_of(comparison.verdict)};
}

Field verdict_field(const Comparison& comparison) {
  return {std::string(name_of(comparison.verdict)), tone_of(comparison.verdict)};
}

std::string pairing_name(const Record& record, const Pairing& pairing) {
  const std::string& subject = record.executables[pairing.subject].name;
  const std::string& baseline = record.executables[pairing.baseline].name;
  const bool plain = (subject + baseline).find_first_of("/ ") == std::string::npos;
  return subject + (plain ? "/" : " vs ") + baseline;
}

std::string row_name(const Benchmark& benchmark, const Row& row) {
  return place_name(benchmark.name, row.depth);
}

}  // namespace supercall
