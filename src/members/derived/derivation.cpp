#include "members/derived/derivation.hpp"

#include <bit>
#include <utility>

namespace rocwood {

std::uint64_t count_keys(std::span<const KeyColumn> key) {
  std::uint64_t keys = 1;
  for (const KeyColumn& column : key) {
    const std::uint64_t base = std::uint64_t{column.values} + 2;
    keys = keys >= kKeyLimit / base ? kKeyLimit : keys * base;
  }
  return keys;
}

std::vector<std::uint32_t> sources_of(const DerivedFeature& feature) {
  std::vector<std::uint32_t> sources = feature.operands;
  for (const KeyColumn& column : feature.key) sources.push_back(column.feature);
  return sources;
}

KeyIndex::KeyIndex(std::size_t most)
    : slots_(std::bit_ceil(2 * most + 2), kAbsent), shift_(64 - std::countr_zero(slots_.size())) {}

Derivation::Derivation(DerivedFeature feature)
    : feature_(std::move(feature)), index_(feature_.keys.size()) {
  for (const std::uint64_t key : feature_.keys) index_.add(key);
}

}  // namespace rocwood
