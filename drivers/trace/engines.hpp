#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "drivers/process/log.hpp"
#include "drivers/runtime/spec.hpp"
#include "drivers/trace/tracer.hpp"

// The builds that can be traced. All of these throw InputError or MeasureError.
namespace supercall {

constexpr const char* kJsc = "jsc";
inline constexpr std::array kSides{"A", "B"};

using Tracers = std::array<std::unique_ptr<Tracer>, 2>;

// A folder that holds jsc, or a command, with or without "NAME::".
Spec parse_build(const std::string& text);

bool is_jsc(const Spec& build);

// Each build's command ends in its options.
std::unique_ptr<Tracer> jsc_tracer(const Spec& build, const TraceSetting& setting);

// An empty `jit` leaves that to the options; a build whose options name none takes the other's.
Tracers ruby_tracers(const std::array<Spec, 2>& builds, const std::string& jit,
                     const std::string& container_engine, const TraceSetting& setting,
                     const Log& log);

}  // namespace supercall
