// The bytes in which this layer's values travel between the processes of one training.
//
// It is no file format: both ends run the same version, and trust each other.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "base/fields.hpp"
#include "base/types.hpp"
#include "distributed/partitions.hpp"
#include "model/bytes.hpp"
#include "rocwood/version.hpp"

namespace rocwood::distributed {

// Each line names all members of a struct, and stops compiling when that gets another.
#define ROCWOOD_FIELDS(Struct, ...)                \
  template <class Visit>                           \
  void visit_fields(Struct& value, Visit& visit) { \
    auto& [__VA_ARGS__] = value;                   \
    visit(__VA_ARGS__);                            \
  }
// NOLINTBEGIN(bugprone-macro-parentheses)
ROCWOOD_FIELDS(Bins, double_centres, float_centres, merged_edges)
ROCWOOD_FIELDS(FeatureCoding, categorical, has_missing, values, bins, levels, direction)
ROCWOOD_FIELDS(LabelledRows, labels, groups, held_out, weights, classes, sampling_weights, segments,
               segment_names, times, periods, times_are_dates, groups_are_copies, copies,
               tied_pairs, amounts, block_size)
ROCWOOD_FIELDS(Tree, nodes, sets)
ROCWOOD_FIELDS(GrowthSums, leaves, draws, tied_draws, deepest_levels, unfinished, random_trees,
               impurity_falls)
ROCWOOD_FIELDS(ScoreChanges, by_feature)
ROCWOOD_FIELDS(Surprises, unseen_levels, missing_values, rows, out_of_range, empty_rows)
ROCWOOD_FIELDS(Bands, cuts, opened)
ROCWOOD_FIELDS(BandQuestion, kind, bands, least_risk, edge)
ROCWOOD_FIELDS(BandAnswer, scores, ties)
ROCWOOD_FIELDS(PartitionScores, scored, held_out, risks)
ROCWOOD_FIELDS(PartitionSums, classes, members, highest_negatives, steps)
ROCWOOD_FIELDS(CodeColumn, bytes, words)
ROCWOOD_FIELDS(TreeRange, first, trees, sums)
ROCWOOD_FIELDS(TableCoding, schema, features, kept, notices, baseline)
ROCWOOD_FIELDS(RowPlan, options, weighted, starts, census, sample_sizes, heaviest_weight, notices)
ROCWOOD_FIELDS(Finding, missing, strays, levels)
ROCWOOD_FIELDS(Findings, features)
ROCWOOD_FIELDS(CodedPartition, index, rows, codes, drawable, findings, checksum)
ROCWOOD_FIELDS(PackedLists, bytes)
ROCWOOD_FIELDS(BatchDraws, first_tree, trees, partitions)
ROCWOOD_FIELDS(GatheredRows, codes, labels, weights, bags)
ROCWOOD_FIELDS(VoteTotals, sums, surprises)
ROCWOOD_FIELDS(TalliedPartition, scores, totals)
// NOLINTEND(bugprone-macro-parentheses)
#undef ROCWOOD_FIELDS

template <class Visit>
void visit_fields(Tally& tally, Visit& visit) {
  tally.with_fields(visit);
}

template <class Visit>
void visit_fields(Coding& coding, Visit& visit) {
  visit(static_cast<TableCoding&>(coding), coding.in_doubt, coding.changed_codes);
}

template <class Visit>
void visit_fields(WholeTable& table, Visit& visit) {
  auto& [options, coding, rows, codes, cache] = table;
  visit(options, coding, rows, codes);
}

inline void require_same_build(bool same) {
  require_sound(same,
                "the client and its workers run different versions of rocwood; install the same "
                "one on all");
}

template <class... T>
void hold_alternative(std::variant<T...>& value, std::size_t index) {
  value = std::array{std::variant<T...>(T{})...}[index];
}

/// Walks a value, and gives each run of its bytes to `move`, which measures, copies or fills it.
/// Only filling changes the value.
template <class Move>
struct Wire {
  Move move;
  std::size_t longest_list;

  template <class... T>
  void operator()(T&... values) {
    (walk(values), ...);
  }

  template <class T>
  void walk(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      move(&value, sizeof value);
    } else if constexpr (requires { value.data(); }) {
      walk_list(value);
    } else if constexpr (requires { value.has_value(); }) {
      bool present = value.has_value();
      walk(present);
      if (present) walk(value ? *value : value.emplace());
    } else if constexpr (kIs<std::variant, T>) {
      std::size_t index = value.index();
      walk(index);
      require_same_build(index < std::variant_size_v<T>);
      if (index != value.index()) hold_alternative(value, index);
      std::visit(*this, value);
    } else if constexpr (!std::is_null_pointer_v<decltype(kFields<T>)>) {
      std::apply([&](auto... field) { (*this)(value.*field.member...); }, kFields<T>);
    } else {
      visit_fields(value, *this);
    }
  }

  template <class List>
  void walk_list(List& list) {
    using Item = typename List::value_type;
    if constexpr (requires { list.resize(0); }) {
      std::size_t size = list.size();
      walk(size);
      require_same_build(size <= longest_list);
      if (size != list.size()) list.resize(size);
    }
    if constexpr (std::is_trivially_copyable_v<Item>) {
      if (!list.empty()) move(list.data(), list.size() * sizeof(Item));
    } else {
      for (Item& item : list) walk(item);
    }
  }
};

template <class T, class Move>
void walk_wire(const T& value, Move move, std::size_t longest_list = SIZE_MAX) {
  std::string sender(version());
  Wire<Move> wire{move, longest_list};
  wire(sender);
  require_same_build(sender == version());
  wire(const_cast<T&>(value));
}

template <class T>
std::size_t wire_size(const T& value) {
  std::size_t size = 0;
  walk_wire(value, [&](const void* /*data*/, std::size_t bytes) { size += bytes; });
  return size;
}

/// `into` has room for wire_size() bytes.
template <class T>
void write_wire(const T& value, char* into) {
  walk_wire(value, [&](const void* data, std::size_t bytes) {
    std::memcpy(into, data, bytes);
    into += bytes;
  });
}

/// Two builds may bear one version and lay a value out differently. Then the lengths do not add up.
template <class T>
T read_wire(std::string_view bytes) {
  T value{};
  ByteReader reader(bytes);
  const auto fill = [&](void* data, std::size_t size) {
    require_same_build(size <= reader.remaining());
    std::memcpy(data, reader.take(size).data(), size);
  };
  walk_wire(value, fill, bytes.size());
  require_same_build(reader.remaining() == 0);
  return value;
}

}  // namespace rocwood::distributed
