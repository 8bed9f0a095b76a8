#include "data/read/dictionary.hpp"

#include <algorithm>
#include <functional>

namespace rocwood::reading {
namespace {

constexpr std::size_t kSlotsPerEntry = 3;
constexpr std::size_t kFewestSlots = 8;

}  // namespace

std::int32_t Dictionary::add(std::string_view field, std::uint64_t line) {
  if (kSlotsPerEntry * entries_.size() >= slots_.size()) grow();
  const auto hash = static_cast<std::uint32_t>(std::hash<std::string_view>()(field));
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = hash & mask;
  for (; slots_[slot] >= 0; slot = (slot + 1) & mask) {
    if (entries_[slots_[slot]].hash == hash && text(slots_[slot]) == field) return slots_[slot];
  }
  entries_.push_back({bytes_.size(), line, static_cast<std::uint32_t>(field.size()), hash});
  bytes_ += field;
  return slots_[slot] = static_cast<std::int32_t>(entries_.size() - 1);
}

void Dictionary::grow() {
  slots_.assign(std::max(kFewestSlots, 2 * slots_.size()), -1);
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    std::size_t slot = entries_[index].hash & mask;
    while (slots_[slot] >= 0) slot = (slot + 1) & mask;
    slots_[slot] = static_cast<std::int32_t>(index);
  }
}

void Dictionary::clear() {
  bytes_.clear();
  entries_.clear();
  std::fill(slots_.begin(), slots_.end(), -1);
}

}  // namespace rocwood::reading
