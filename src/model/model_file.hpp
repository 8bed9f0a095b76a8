// The sections of a model file. docs/reference/model-file.md describes
// it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "model/bytes.hpp"
#include "model/state.hpp"

namespace rocwood {

/// Raise it for any change that an earlier release would misread, and keep reading every earlier
/// version: tests/fixtures holds a file of each that was released.
inline constexpr std::uint32_t kFormatVersion = 2;

/// The frame shows any damage: the signature, version and length, then `body`, then the checksum.
std::string frame_model(std::string_view body, std::uint32_t version = kFormatVersion);

/// The body. Throws DataError, naming `source`, if the frame is not intact.
std::string_view unframe_model(std::string_view bytes, std::string_view source);

/// All of a model but its trees, as one MessagePack map.
std::string header_bytes(const ModelState& state);
/// Throws DataError for anything that training could not have written.
ModelState read_header(std::string_view bytes, std::uint32_t version);

void put_edges(std::string& bytes, std::span<const double> edges);
std::vector<double> read_edges(ByteReader& reader);

void put_derived(std::string& bytes, std::span<const DerivedInput> derived);
/// `ensemble` has its inputs.
std::vector<DerivedInput> read_derived(ByteReader& reader, const Ensemble& ensemble);

void put_ensemble(std::string& bytes, const Ensemble& ensemble);
/// Throws DataError unless every walk stays inside its tree, its row and its sets, and ends.
Ensemble read_ensemble(ByteReader& reader, const Schema& schema, std::uint32_t version);

}  // namespace rocwood
