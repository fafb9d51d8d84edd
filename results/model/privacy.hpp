#pragma once

#include "results/model/record.hpp"

namespace supercall {

// Takes the secrets of its executables' commands out of every text in the record.
void hide_secrets(Record& record);

}  // namespace supercall
