#include "results/model/record_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/container/flat_set.hpp>
#include <boost/describe/class.hpp>
#include <boost/describe/members.hpp>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/value.hpp>
#include <boost/mp11/algorithm.hpp>
#include <cmath>
#include <set>
#include <type_traits>

#include "results/model/input_error.hpp"
#include "results/model/json.hpp"
#include "results/model/privacy.hpp"

namespace supercall {

// These names are the file format.
BOOST_DESCRIBE_STRUCT(Machine, (), (hostname, cpu, kernel))
BOOST_DESCRIBE_STRUCT(Executable, (),
                      (name, build, context, mode, command, hidden_check, flags, environment,
                       description, compiler, compiler_flags, identity, machine, baseline, gated,
                       gate_processes, pinned))
BOOST_DESCRIBE_STRUCT(Witness, (), (calls, call_ns, pace_ns))
BOOST_DESCRIBE_STRUCT(Recipe, (),
                      (run, cold_calls, warm_repeats, warm_calls, skip, skip_ns, window, windows,
                       least_window_ns, short_slices, lead, call_ns, object_sizes, heap_bytes,
                       gc_off, alone, never_compiles, once, witness))
BOOST_DESCRIBE_STRUCT(Sample, (),
                      (run, round, calls, empty_ns, call_ns, pace_ns, driver_pace_ns, objects,
                       collections, gc_ns, heap_slots, not_compiled))
BOOST_DESCRIBE_STRUCT(EventCount, (), (event, per_call, problem, multiplexed))
BOOST_DESCRIBE_STRUCT(JitCounters, (), (calls, values))
BOOST_DESCRIBE_STRUCT(Cell, (),
                      (depth, executable, failure, unsupported, expensive_start, notes, events,
                       jit_counters, instructions, libraries, recipes, samples))
BOOST_DESCRIBE_STRUCT(Benchmark, (), (name, description, source, gc_off, versus, cells))
BOOST_DESCRIBE_STRUCT(Run, (), (id, supercall, started, command, seed, machine))
BOOST_DESCRIBE_STRUCT(Record, (Run),
                      (merged, precision, fail_if_slower, notes, errors, executables, benchmarks))

namespace {

namespace json = boost::json;
namespace describe = boost::describe;
using boost::mp11::mp_similar;

template <class T>
constexpr bool kIsVector = mp_similar<T, std::vector<int>>::value;
template <class T>
constexpr bool kIsOptional = mp_similar<T, std::optional<int>>::value;
template <class T>
constexpr bool kIsMap = mp_similar<T, std::map<int, int>>::value;
template <class T>
using Members = describe::describe_members<T, describe::mod_public | describe::mod_inherited>;

template <class T>
json::value to_json(const T& value) {
  if constexpr (kIsOptional<T>) {
    return value ? to_json(*value) : nullptr;
  } else if constexpr (kIsVector<T>) {
    json::array array;
    for (const auto& item : value) array.push_back(to_json(item));
    return array;
  } else if constexpr (kIsMap<T>) {
    json::object object;
    for (const auto& [key, item] : value) object[key] = to_json(item);
    return object;
  } else if constexpr (describe::has_describe_members<T>::value) {
    // Cells and samples are most of the file, so they leave out what is empty, false or 0.
    constexpr bool kSparse = std::is_same_v<T, Sample> || std::is_same_v<T, Cell>;
    static const T blank;
    json::object object;
    boost::mp11::mp_for_each<Members<T>>([&](auto member) {
      if (!kSparse || value.*member.pointer != blank.*member.pointer) {
        object[member.name] = to_json(value.*member.pointer);
      }
    });
    return object;
  } else {
    return json::value(value);
  }
}

// Thrown at the value that is wrong; each level above adds its part of the place.
struct Mismatch : std::exception {
  std::string place;
  const char* expected;
  explicit Mismatch(const char* kind) : expected(kind) {}
};

template <class T>
const T& expect(const T* value, const char* kind) {
  if (value == nullptr) throw Mismatch(kind);
  return *value;
}

template <class T>
void from_json(const json::value& source, T& value);

template <class T, class Key>
void from_json_at(const json::value& source, T& value, const Key& key) {
  try {
    from_json(source, value);
  } catch (Mismatch& mismatch) {
    mismatch.place = fmt::format("/{}{}", key, mismatch.place);
    throw;
  }
}

template <class T>
void from_json(const json::value& source, T& value) {
  if constexpr (kIsOptional<T>) {
    if (!source.is_null()) from_json(source, value.emplace());
  } else if constexpr (kIsVector<T>) {
    const json::array& array = expect(source.if_array(), "a list");
    value.resize(array.size());
    for (std::size_t at = 0; at < array.size(); ++at) from_json_at(array[at], value[at], at);
  } else if constexpr (kIsMap<T>) {
    for (const auto& member : expect(source.if_object(), "an object")) {
      const std::string key(member.key());
      from_json_at(member.value(), value[key], key);
    }
  } else if constexpr (describe::has_describe_members<T>::value) {
    for (const auto& given : expect(source.if_object(), "an object")) {
      boost::mp11::mp_for_each<Members<T>>([&](auto member) {
        if (given.key() == member.name)
          from_json_at(given.value(), value.*member.pointer, member.name);
      });
    }
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = expect(source.if_string(), "a string");
  } else if constexpr (std::is_same_v<T, bool>) {
    value = expect(source.if_bool(), "true or false");
  } else if (std::is_same_v<T, std::int64_t> && source.is_int64()) {
    value = static_cast<T>(source.get_int64());
  } else {
    boost::system::error_code error;
    value = source.to_number<T>(error);
    if (error || !std::isfinite(static_cast<double>(value))) throw Mismatch("a number in range");
  }
}

void require(bool holds, std::string_view problem) {
  if (!holds) throw InputError(std::string(problem));
}

bool all_from(std::int64_t least, const std::vector<std::int64_t>& values) {
  return std::ranges::all_of(values, [&](std::int64_t it) { return it >= least; });
}

void check_cell(const Cell& cell, std::size_t runs) {
  require(cell.depth.value_or(0) >= 0, "a depth is negative");
  require(!cell.jit_counters || cell.jit_counters->calls > 0, "JIT counters cover no calls");
  require(cell.instructions.value_or(0) >= 0, "a count of instructions is negative");
  for (const Recipe& recipe : cell.recipes)
    require(static_cast<std::size_t>(recipe.run) < runs, "a recipe is of an unknown run");
  boost::container::flat_set<std::pair<int, int>> rounds;
  rounds.reserve(cell.samples.size());
  for (const Sample& sample : cell.samples) {
    require(sample.calls > 0 && !sample.call_ns.empty() &&
                sample.call_ns.size() == sample.empty_ns.size(),
            "a sample lacks its calls or times");
    require(all_from(0, sample.call_ns) && all_from(0, sample.empty_ns), "a time is negative");
    require(sample.pace_ns.empty() ||
                (sample.pace_ns.size() == sample.call_ns.size() && all_from(1, sample.pace_ns)),
            "a sample's paces do not match its slices");
    require(static_cast<std::size_t>(sample.run) < runs, "a sample is of an unknown run");
    require(rounds.emplace(sample.run, sample.round).second, "a cell has one sample twice");
  }
}

void check(const Record& record) {
  require(record.precision > 0 && record.fail_if_slower.value_or(0) >= 0,
          "its precision or gate is missing or negative");
  require(!record.executables.empty() && !record.benchmarks.empty(),
          "it has no executables or no benchmarks");
  std::set<std::string> names;
  for (const Executable& executable : record.executables) {
    require(!executable.name.empty() && names.insert(executable.name).second,
            "an executable lacks a name of its own");
  }
  for (const Executable& executable : record.executables) {
    require(executable.baseline.empty() ||
                (names.contains(executable.baseline) && executable.baseline != executable.name),
            "a baseline is not another of its executables");
  }
  std::set<std::string_view> benchmarks;
  for (const Benchmark& benchmark : record.benchmarks) benchmarks.insert(benchmark.name);
  for (const Benchmark& benchmark : record.benchmarks) {
    require(!benchmark.cells.empty(), "a benchmark has no cells");
    require(benchmark.versus.empty() ||
                (benchmarks.contains(benchmark.versus) && benchmark.versus != benchmark.name),
            "a benchmark's 'versus' is not another of its benchmarks");
    std::set<std::pair<std::optional<int>, std::string_view>> places;
    for (const Cell& cell : benchmark.cells) {
      require(names.contains(cell.executable), "a cell is of an unknown executable");
      require(places.emplace(cell.depth, cell.executable).second, "it has one cell twice");
      require(cell.depth.has_value() == benchmark.cells.front().depth.has_value(),
              "a cell lacks its depth");
      check_cell(cell, record.merged.size() + 1);
    }
  }
}

}  // namespace

json::object record_to_json(const Record& record) {
  json::object object{{"format_version", kFormatVersion}};
  json::value members = to_json(record);
  for (auto& member : members.get_object()) object[member.key()] = std::move(member.value());
  return object;
}

Record record_from_json(const json::value& json, std::string_view file) {
  const json::value* version =
      json.is_object() ? json.get_object().if_contains("format_version") : nullptr;
  if (version == nullptr) {
    throw InputError(fmt::format("{}: not a supercall record: it has no format_version", file));
  }
  if (*version != kFormatVersion) {
    throw InputError(fmt::format("{}: its format_version is not {}; it needs a newer supercall",
                                 file, kFormatVersion));
  }
  Record record;
  try {
    from_json(json, record);
    check(record);
  } catch (const Mismatch& mismatch) {
    throw InputError(
        fmt::format("{}: damaged record: {} is not {}", file, mismatch.place, mismatch.expected));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: damaged record: {}", file, error.what()));
  }
  // Version 0.1.0 saved them.
  hide_secrets(record);
  return record;
}

Record parse_record(std::string_view text, std::string_view file) {
  json::monotonic_resource memory(text.size());
  return record_from_json(parse_json(text, file, &memory), file);
}

}  // namespace supercall
