#include "members/split.hpp"

#include <algorithm>

namespace rocwood {
namespace {

/// Writes each draw to both ends and moves one of them, which needs no branch.
template <class Code, class IsRight>
std::size_t partition_by(const Code* codes, std::size_t stride, std::span<const Draw> draws,
                         Draw* to, IsRight is_right) {
  std::size_t left = 0;
  Draw* last_minus_left = to + draws.size();
  for (const Draw draw : draws) {
    --last_minus_left;
    to[left] = draw;
    last_minus_left[left] = draw;
    left += 1 - is_right(codes[draw.row * stride]);
  }
  return left;
}

}  // namespace

Split split_numbers(const CodedFeature& feature, const Cuts& cuts, std::size_t place,
                    ClassWeights node, std::optional<std::uint32_t> edge) {
  Split split = {.feature = cuts.feature, .gain = cuts.gains[place], .left = cuts.left[place]};
  const bool missing_left = place >= cuts.count;
  const std::uint32_t low = cuts.code(missing_left ? place - cuts.count : place);
  const std::uint32_t high = cuts.next_code(low + 1);
  const bool missing_alone = missing_left ? split.left == cuts.missing : high >= feature.values;
  if (missing_alone) {
    split.left = node - cuts.missing;
    split.last_left = feature.values - 1;
    split.missing_right = true;
    return split;
  }
  split.last_left = edge ? *edge : feature.bins.midway(low, high);
  split.missing_right =
      cuts.missing.total() > 0 ? !missing_left : 2 * split.left.total() < node.total();
  return split;
}

Split split_levels(const CodedFeature& feature, const Cuts& cuts, std::size_t place,
                   ClassWeights node, std::uint8_t* is_right) {
  Split split = {.feature = cuts.feature,
                 .gain = cuts.gains[place],
                 .left = cuts.left[place],
                 .levels = {cuts.codes.data(), cuts.count},
                 .is_right = is_right};
  const std::int32_t last_rank = cuts.ranks[place];
  // A tree sends unlisted levels left, so left must be where missing values belong.
  bool swap_sides = 2 * split.left.total() < node.total();
  for (std::size_t i = 0; feature.has_missing && i < cuts.count; ++i) {
    if (cuts.code(i) == feature.values) swap_sides = cuts.ranks[i] > last_rank;
  }
  if (swap_sides) split.left = node - split.left;
  for (std::size_t i = 0; i < cuts.count; ++i) {
    is_right[split.levels[i]] =
        static_cast<std::uint8_t>((cuts.ranks[i] > last_rank) != swap_sides);
  }
  return split;
}

Node make_node(const CodedFeature& feature, const Split& split, std::uint32_t left, Tree& tree) {
  const std::uint32_t slot = 2 * split.feature;
  if (!feature.categorical) {
    return Node::make(Test::kAbove, split.last_left, slot + (split.missing_right ? 1 : 0), left);
  }
  const auto start = static_cast<std::uint32_t>(tree.sets.size());
  const Test test = feature.is_wide() ? Test::kInList : Test::kInBits;
  tree.hardest_test = std::max(tree.hardest_test, test);
  tree.sets.push_back(0);
  if (test == Test::kInBits) {
    tree.sets.resize(start + set_words(feature.values));
    for (const std::int32_t code : split.levels) {
      tree.sets[start + code / 32] |= std::uint32_t{split.is_right[code]} << code % 32;
    }
  } else {
    for (const std::int32_t code : split.levels) {
      if (split.is_right[code] != 0) tree.sets.push_back(code);
    }
    std::sort(tree.sets.begin() + start + 1, tree.sets.end());
    tree.sets[start] = static_cast<std::uint32_t>(tree.sets.size() - start - 1);
  }
  return Node::make(test, start, slot, left);
}

std::size_t partition(const CodedFeature& feature, const Split& split, const ByteView& codes,
                      std::span<const Draw> draws, Draw* to) {
  const auto by = [&](auto is_right) {
    return feature.is_wide()
               ? partition_by(feature.wide_codes.data(), 1, draws, to, is_right)
               : partition_by(codes.feature(split.feature), codes.row_stride, draws, to, is_right);
  };
  if (feature.categorical) {
    return by([sides = split.is_right](std::uint32_t code) -> std::size_t { return sides[code]; });
  }
  // The codes that go right are one range, which ends before or after the missing code.
  const std::uint32_t first = split.last_left + 1;
  const std::uint32_t width = feature.values - first + (split.missing_right ? 1 : 0);
  return by([=](std::uint32_t code) -> std::size_t { return code - first < width; });
}

}  // namespace rocwood
