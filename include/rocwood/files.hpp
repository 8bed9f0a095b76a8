// Writing a result to a file without losing what was there.
#pragma once

#include <filesystem>
#include <string_view>

#include "rocwood/export.hpp"

namespace ROCWOOD_API rocwood {

/// Replaces the file whole or not at all. Throws FileError.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace rocwood
