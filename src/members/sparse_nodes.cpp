#include "members/sparse_nodes.hpp"

#include <algorithm>
#include <functional>

namespace rocwood {
namespace {

/// A search for one row in a column takes as long as a look at so many entries.
constexpr std::size_t kEntriesPerSearch = 16;

/// A look at a column that the node has nothing in takes as long as listing so many entries,
/// and each of those as long as clearing so many words.
constexpr std::size_t kEntriesPerLook = 24;
constexpr std::size_t kClearedPerEntry = 16;

}  // namespace

SparseNodes::SparseNodes(const CodedTable& table)
    : table_(table),
      codes_(*table.sparse()),
      entries_per_row_(codes_.by_column.entries.size() / table.rows() + 1),
      rows_(table.rows()),
      features_(pieces(table.features().size(), 64)) {
  if (!table.any_wide()) return;
  for (const CodedFeature& feature : table.features()) is_wide_.push_back(feature.is_wide());
}

void SparseNodes::start_tree(std::span<const Draw> draws) {
  std::ranges::fill(rows_, Row{});
  marks_ = 1;
  listed_mark_ = 0;
  for (const Draw draw : draws) rows_[draw.row] = {marks_, draw.label_and_weight};
  const std::size_t room = draws.size() + 2;
  entries_.make_room(room);
  own_draws_.make_room(room);
  bytes_.make_room(room);
  words_.make_room(room);
}

void SparseNodes::enter(std::span<const Draw> draws, ClassWeights weights) {
  draws_ = draws;
  weights_ = weights;
  mark_ = rows_[draws.front().row].mark;
  if (mark_ != listed_mark_ && mark_ <= marks_when_listed_) listed_mark_ = 0;
  looks_per_listing_ =
      (draws.size() * entries_per_row_ + features_.size() / kClearedPerEntry) / kEntriesPerLook;
}

void SparseNodes::list_features() {
  listed_mark_ = mark_;
  marks_when_listed_ = marks_;
  vain_looks_ = 0;
  std::ranges::fill(features_, 0);
  for (const Draw draw : draws_) {
    for (const Entry entry : table_.sparse_rows()[draw.row]) {
      features_[entry.index / 64] |= std::uint64_t{1} << entry.index % 64;
    }
  }
}

void SparseNodes::find_entries(std::uint32_t feature) {
  const std::span column = codes_.by_column[feature];
  Entry* const first = entries_.data();
  Entry* end = first;
  if (column.size() <= kEntriesPerSearch * draws_.size()) {
    const Row* rows = rows_.data();
    const std::uint32_t mark = mark_;
    for (const Entry entry : column) {
      *end = entry;
      end += rows[entry.index].mark == mark ? 1 : 0;
    }
  } else {
    const std::uint32_t usual = codes_.usual[feature];
    for (const Draw draw : draws_) {
      *end = {draw.row, code_among(column, draw.row, usual)};
      end += end->code != usual ? 1 : 0;
    }
    if (descends()) std::reverse(first, end);
  }
  found_ = end - first;
}

ClassWeights SparseNodes::gathered_weights() const {
  ClassWeights sum;
  for (const Entry entry : std::span(entries_.data(), found_)) {
    sum = sum + Draw{0, rows_[entry.index].label_and_weight}.weights();
  }
  return sum;
}

NodeColumn SparseNodes::column(std::uint32_t feature, bool every_draw) {
  const std::span entries(entries_.data(), found_);
  const std::uint32_t usual = codes_.usual[feature];
  Draw* const draws = own_draws_.data();
  std::uint32_t* const words = words_.data();
  std::uint32_t count = 0;
  const auto add = [&](std::uint32_t label_and_weight, std::uint32_t code) {
    draws[count] = {count, label_and_weight};
    words[count++] = code;
  };
  if (every_draw) {
    for (const Draw draw : draws_) add(draw.label_and_weight, code_among(entries, draw.row, usual));
  } else {
    const ClassWeights rest = weights_ - gathered_weights();
    for (const Entry entry : entries) add(rows_[entry.index].label_and_weight, entry.code);
    if (rest.negative > 0) add(Draw::make(0, 0, rest.negative).label_and_weight, usual);
    if (rest.positive > 0) add(Draw::make(0, 1, rest.positive).label_and_weight, usual);
  }
  const CodedFeature& coded = table_.features()[feature];
  if (coded.is_wide()) {
    std::transform(words, words + count, bytes_.data(),
                   [&](std::uint32_t code) { return coded.coarse(code); });
  } else {
    std::copy_n(words, count, bytes_.data());
  }
  return {{draws, count}, {bytes_.data(), 1, 0}, words};
}

std::size_t SparseNodes::partition(const Split& split, Draw* to) {
  const CodedFeature& feature = table_.features()[split.feature];
  find_entries(split.feature);
  // Only a node's own levels have a side, so the usual code counts only if some draw has it.
  const bool usual_right =
      found_ < draws_.size() && split.sends_right(feature, codes_.usual[split.feature]);
  Entry* const first = entries_.data();
  Entry* const last = std::remove_if(first, first + found_, [&](Entry entry) {
    return split.sends_right(feature, entry.code) == usual_right;
  });
  const bool falling = descends();
  if (falling) std::reverse(first, last);

  Draw* left = to;
  Draw* right = to + draws_.size();
  const auto send = [&](const Draw* begin, const Draw* end, bool goes_right) {
    if (!goes_right) {
      left = std::copy(begin, end, left);
      return;
    }
    right -= end - begin;
    std::reverse_copy(begin, end, right);
  };
  const Draw* next = draws_.data();
  const Draw* const end = next + draws_.size();
  ++marks_;
  for (const Entry entry : std::span(first, last)) {
    rows_[entry.index].mark = marks_;
    const Draw* moved = std::partition_point(next, end, [&](Draw draw) {
      return falling ? draw.row > entry.index : draw.row < entry.index;
    });
    send(next, moved, usual_right);
    send(moved, moved + 1, !usual_right);
    next = moved + 1;
  }
  send(next, end, usual_right);
  return left - to;
}

}  // namespace rocwood
