// Coded rows in the least room, to keep on a worker or to send to another.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/job.hpp"
#include "data/coded_table.hpp"
#include "model/labelled_rows.hpp"

namespace rocwood::distributed {

/// One feature's codes: bytes, or words if it is wide.
struct CodeColumn {
  std::vector<std::uint8_t> bytes;
  std::vector<std::uint32_t> words;

  void append(std::span<const std::uint32_t> codes, bool wide);
  void append(const CodeColumn& more);
  [[nodiscard]] CodeColumn select(std::span<const std::uint32_t> rows) const;
};

using CodedRows = std::vector<CodeColumn>;

CodedRows pack_codes(const CodedTable& table);
CodedTable unpack_codes(std::span<const FeatureCoding> features, const CodedRows& codes,
                        std::size_t rows, Job& job);

/// Tells whether rows that were read again, after their worker died, are the same and in one order.
std::uint32_t checksum_of(const LabelledRows& rows, const CodedRows& codes);

}  // namespace rocwood::distributed
