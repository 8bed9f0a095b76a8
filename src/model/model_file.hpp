// The frame around a model's bytes, which shows any damage. docs/model-file.md gives the layout.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace rocwood {

/// Raise it for any change that an earlier release would misread, and keep reading every earlier
/// version: tests/fixtures holds a file of each.
inline constexpr std::uint32_t kFormatVersion = 1;

/// The signature, version and length, then `body`, then the checksum.
std::string frame_model(std::string_view body);

/// The body. Throws DataError, naming `source`, if the frame is not intact.
std::string_view unframe_model(std::string_view bytes, std::string_view source);

}  // namespace rocwood
