#include "data/dictionary.hpp"

#include <algorithm>

#include "data/eight_bytes.hpp"

namespace rocwood::reading {
namespace {

constexpr std::size_t kSlotsPerEntry = 4;
constexpr std::size_t kFewestSlots = 8;

std::uint64_t stirred(std::uint64_t hash, std::uint64_t word) {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  hash = (hash ^ word) * kGoldenRatio;
  return hash ^ (hash >> 32);
}

}  // namespace

Dictionary::Ends Dictionary::ends_of(std::string_view field) {
  const std::size_t size = field.size();
  if (size >= 8) return {load_word(field.data()), load_word(field.data() + size - 8)};
  std::uint64_t bytes = 0;
  for (const char c : field) bytes = bytes << 8 | static_cast<unsigned char>(c);
  return {bytes, 0};
}

std::int32_t Dictionary::add(std::string_view field, std::uint64_t line) {
  if (kSlotsPerEntry * entries_.size() >= slots_.size()) grow();
  const Ends ends = ends_of(field);
  std::uint64_t state = stirred(field.size(), ends.first);
  for (std::size_t at = 8; at + 8 < field.size(); at += 8)
    state = stirred(state, load_word(&field[at]));
  const auto hash = static_cast<std::uint32_t>(stirred(stirred(state, ends.last), 0));

  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = hash & mask;
  for (; slots_[slot] >= 0; slot = (slot + 1) & mask) {
    const std::int32_t index = slots_[slot];
    const Entry& entry = entries_[index];
    if (entry.ends == ends && entry.length == field.size() &&
        (field.size() <= sizeof(Ends) || text(index) == field)) {
      return index;
    }
  }
  entries_.push_back({ends, bytes_.size(), line, static_cast<std::uint32_t>(field.size()), hash});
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
