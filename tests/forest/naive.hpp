// Plain versions of what the engine does, to test it against.
#pragma once

#include <vector>

#include "data/coded_table.hpp"
#include "forest/block.hpp"
#include "forest/sampler.hpp"
#include "forest/walker.hpp"

namespace rocwood::test {

/// A coded row as trees read it.
inline std::vector<std::uint32_t> slots_of(const CodedTable& table, std::size_t row) {
  std::vector<std::uint32_t> slots(2 * table.features().size());
  for (std::size_t i = 0; i < table.features().size(); ++i) {
    const CodedFeature& feature = table.features()[i];
    set_slots(&slots[2 * i], table.code(row, i), feature.values, feature.categorical);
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
