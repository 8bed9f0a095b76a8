#include "members/split.hpp"

#include <algorithm>

namespace rocwood {
namespace {

constexpr std::size_t kFewestToDivide = 64;

/// Writes each draw to both ends and moves one of them, which needs no branch.
template <class Code, class IsRight>
std::size_t partition_by(const Code* codes, std::size_t stride, std::span<const Draw> draws,
                         Draw* to, Divided done, IsRight is_right) {
  std::size_t left = done.left;
  Draw* last_minus_left = to + draws.size() - done.left - done.right;
  for (const Draw draw : draws.subspan(done.left + done.right)) {
    --last_minus_left;
    to[left] = draw;
    last_minus_left[left] = draw;
    left += 1 - is_right(codes[draw.row * stride]);
  }
  return left;
}

}  // namespace

Node make_node(const CodedFeature& feature, const Split& split, std::uint32_t left, Tree& tree) {
  Node node = {.test = Test::kAbove,
               .feature = split.feature,
               .missing_right = split.missing_right,
               .cut = split.last_left,
               .left = left};
  if (!feature.categorical) return node;
  const std::uint32_t start = node.set = static_cast<std::uint32_t>(tree.sets.size());
  if (feature.is_wide()) {
    node.test = Test::kInList;
    tree.sets.push_back(0);
    for (const std::int32_t code : split.levels) {
      if (split.is_right[code] != 0) tree.sets.push_back(code);
    }
    std::sort(tree.sets.begin() + start + 1, tree.sets.end());
    tree.sets[start] = static_cast<std::uint32_t>(tree.sets.size() - start - 1);
  } else {
    node.test = Test::kInBits;
    node.set_words = words_for_levels(feature.values);
    tree.sets.resize(start + node.set_words);
    for (const std::int32_t code : split.levels) {
      tree.sets[start + code / 32] |= std::uint32_t{split.is_right[code]} << code % 32;
    }
  }
  return node;
}

std::size_t partition(const CodedFeature& feature, const Split& split, const ByteView& codes,
                      std::span<const Draw> draws, Draw* to, const Kernels& kernels) {
  const auto by = [&](Divided done, auto is_right) {
    return feature.is_wide() ? partition_by(feature.wide_codes.data(), 1, draws, to, done, is_right)
                             : partition_by(codes.feature(split.feature), codes.row_stride, draws,
                                            to, done, is_right);
  };
  if (feature.categorical) {
    return by({},
              [sides = split.is_right](std::uint32_t code) -> std::size_t { return sides[code]; });
  }
  // The codes that go right are one range, which ends before or after the missing code.
  const std::uint32_t first = split.last_left + 1;
  const std::uint32_t width = feature.values - first + (split.missing_right ? 1 : 0);
  Divided done;
  if (draws.size() >= kFewestToDivide && !feature.is_wide()) {
    done = kernels.divide(codes.feature(split.feature), codes.row_stride, first, width, draws, to);
  }
  return by(done, [=](std::uint32_t code) -> std::size_t { return code - first < width; });
}

}  // namespace rocwood
