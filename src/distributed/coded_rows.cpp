#include "distributed/coded_rows.hpp"

#include <zlib.h>

#include <algorithm>

namespace rocwood::distributed {
namespace {

template <class Code>
std::vector<Code> pick_codes(const std::vector<Code>& codes, std::span<const std::uint32_t> rows) {
  std::vector<Code> picked(codes.empty() ? 0 : rows.size());
  for (std::size_t i = 0; i < picked.size(); ++i) picked[i] = codes[rows[i]];
  return picked;
}

}  // namespace

void CodeColumn::append(std::span<const std::uint32_t> codes, bool wide) {
  if (wide) {
    words.insert(words.end(), codes.begin(), codes.end());
  } else {
    bytes.insert(bytes.end(), codes.begin(), codes.end());
  }
}

void CodeColumn::append(const CodeColumn& more) {
  bytes.insert(bytes.end(), more.bytes.begin(), more.bytes.end());
  words.insert(words.end(), more.words.begin(), more.words.end());
}

CodeColumn CodeColumn::select(std::span<const std::uint32_t> rows) const {
  return {pick_codes(bytes, rows), pick_codes(words, rows)};
}

CodedRows pack_codes(const CodedTable& table) {
  CodedRows packed(table.features().size());
  for (std::size_t index = 0; index < packed.size(); ++index) {
    const CodedFeature& feature = table.features()[index];
    if (feature.is_wide()) {
      packed[index].append({feature.wide_codes.data(), table.rows()}, true);
    } else {
      const std::uint8_t* codes = table.by_column().feature(index);
      packed[index].bytes.assign(codes, codes + table.rows());
    }
  }
  return packed;
}

CodedTable unpack_codes(std::span<const FeatureCoding> features, const CodedRows& codes,
                        std::size_t rows, Job& job) {
  const auto read = [&](std::size_t feature, std::size_t first, std::span<std::uint32_t> into) {
    if (features[feature].is_wide()) {
      std::copy_n(&codes[feature].words[first], into.size(), into.begin());
    } else {
      std::copy_n(&codes[feature].bytes[first], into.size(), into.begin());
    }
  };
  return {features, rows, read, job};
}

std::uint32_t checksum_of(const LabelledRows& rows, const CodedRows& codes) {
  uLong sum = 0;
  const auto add = [&](const auto& values) {
    const auto bytes = std::as_bytes(std::span(values));
    if (bytes.empty()) return;  // zlib would take the null pointer for a fresh start
    sum = crc32_z(sum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  };
  add(rows.labels);
  add(rows.weights);
  add(rows.groups);
  for (const CodeColumn& column : codes) {
    add(column.bytes);
    add(column.words);
  }
  return sum;
}

}  // namespace rocwood::distributed
