// Plain versions of what the engine does, to test it against.
#pragma once

#include <vector>

#include "data/coded_table.hpp"
#include "members/block.hpp"
#include "members/sampler.hpp"
#include "members/walker.hpp"

namespace rocwood::test {

/// A coded row as trees read it.
inline std::vector<std::uint32_t> slots_of(const CodedTable& table, std::size_t row) {
  std::vector<std::uint32_t> slots(2 * table.features().size());
  for (std::size_t i = 0; i < table.features().size(); ++i) {
    const CodedFeature& feature = table.features()[i];
    const std::uint32_t code = table.code(row, i);
    const auto missing = missing_slots<std::uint32_t>(feature.values, feature.categorical);
    for (const int side : {0, 1})
      slots[2 * i + side] = code == feature.values ? missing[side] : code;
  }
  return slots;
}

/// A bag that owns its memory.
struct KeptBag {
  KeptBag(const Sampler& sampler, std::uint64_t tree)
      : in_bag(pieces(sampler.rows().labels.size(), kRowsPerWord)) {
    Sampler::Scratch scratch;
    const Bag bag = sampler.draw(tree, scratch, in_bag);
    draws.assign(bag.draws.begin(), bag.draws.end());
    weights = bag.weights;
  }

  std::vector<std::uint64_t> in_bag;
  std::vector<Draw> draws;
  ClassWeights weights;
};

}  // namespace rocwood::test
