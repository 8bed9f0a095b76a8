// An ensemble's votes on new rows.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "rocwood/table.hpp"
#include "scoring/one_row.hpp"
#include "scoring/part_tally.hpp"

namespace rocwood {

/// The cells for one of an ensemble's inputs. Scoring adds up its two counts.
struct InputColumn {
  const Column* column = nullptr;  ///< Categorical exactly if the input is.
  LevelCoder levels = {};
  std::uint64_t missing = 0;
  std::uint64_t unseen = 0;
};

/// Codes at most kRowsCodedAtOnce rows, from `first` on, in the input or the derived feature at a
/// place. Their codes are as a coder gives them.
void code_input(const Ensemble& ensemble, std::span<InputColumn> columns, std::size_t place,
                std::size_t first, std::span<std::uint32_t> codes);

/// It packs the trees when it first scores, so that a model which is only trained and saved holds
/// them once. Many threads may use it at once.
class Scorer {
 public:
  explicit Scorer(Ensemble given) : ensemble(std::move(given)) {}

  const Ensemble ensemble;

  std::vector<double> score(std::span<InputColumn> columns, std::size_t rows, Job& job) const;

  // Scoring a row, whose value of feature j is values[j * stride], without coding it.

  /// Up to so many rows it is the faster way, which for most ensembles is none.
  std::size_t most_uncoded_rows(const Job& job) const { return packed(job).most_uncoded_rows; }
  /// Whether the row lacks a value that training never lacked, which only coding would count.
  template <class T>
  bool has_surprise(const T* values, std::ptrdiff_t stride) const;
  /// Only after most_uncoded_rows() has allowed some.
  template <class T>
  double score_uncoded(const T* values, std::ptrdiff_t stride) const {
    return score_values(*packed_, values, stride);
  }

  /// By part, every member's votes on every row that is not left out.
  std::vector<PartTally> tally(std::span<InputColumn> columns, std::span<const std::uint8_t> labels,
                               Job& job) const;
  /// The same as those of one ensemble.
  VoteMoments votes(std::span<InputColumn> columns, std::span<const std::uint8_t> labels,
                    Job& job) const;

 private:
  const PackedEnsemble& packed(const Job& job) const;

  mutable std::mutex packing_;
  mutable std::atomic<bool> is_packed_ = false;
  mutable std::optional<PackedEnsemble> packed_;
};

}  // namespace rocwood
