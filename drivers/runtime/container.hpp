#pragma once

#include <optional>
#include <string>
#include <vector>

#include "drivers/process/child.hpp"
#include "drivers/process/log.hpp"

namespace supercall {

struct Image {
  // "docker" or "podman".
  std::string engine;
  // Workers run this, so that a tag that moves meanwhile changes nothing.
  std::string id;
};

// IMAGE, if `program` is "docker://IMAGE".
std::optional<std::string> image_name(const std::string& program);

// Throws MeasureError unless the engine is installed and answers. Returns its version.
std::string check_engine(const std::string& engine);

// Pulls it if it is not there. An empty `engine` means docker, or else podman. Throws MeasureError.
Image find_image(const std::string& name, std::string engine, const Log& log);

// Runs the image's `ruby` in a new container without network, mounts or privileges.
Command container_command(const Image& image, const std::vector<std::string>& ruby_arguments);

}  // namespace supercall
