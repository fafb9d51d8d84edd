#pragma once

#include <string>
#include <string_view>

#include "drivers/worker/requests.hpp"

// The requests that go over the pipe as Ruby to evaluate, so that a process parses only what it is
// asked to do. Each has its code here, and the reading of its value.
namespace supercall {

std::string ruby_for(const MakeRoom& request);
std::string ruby_for(const HoldCollector& request);
std::string ruby_for(const TearDown& request);
std::string ruby_for(const CountJit& request);
std::string ruby_for(const ListReports& request);
std::string ruby_for(const Describe& request);
std::string ruby_for(const Identify& request);
std::string ruby_for(const IdentifyLibraries& request);
std::string ruby_for(const ListBytecode& request);
std::string ruby_for(const ReadFile& request);
std::string ruby_for(const MakeTmp& request);
std::string ruby_for(const ChangeStart& request);
std::string ruby_for(const WatchDriver& request);
std::string ruby_for(const RunTest& request);

// These throw MeasureError.
inline void read_value(std::string_view /*value*/, Done& /*reply*/) {}
inline void read_value(std::string_view value, std::string& reply) { reply = value; }
void read_value(std::string_view value, std::int64_t& reply);
void read_value(std::string_view value, CountJit::Reply& reply);
void read_value(std::string_view value, Describe::Reply& reply);
void read_value(std::string_view value, Reports& reply);
void read_value(std::string_view value, TestRun& reply);

}  // namespace supercall
