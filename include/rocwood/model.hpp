// Training, scoring and saving. A score is the vote of a model's members for the positive class,
// from 0 to 1: the mean vote of a forest's trees, or that which boosters give together.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rocwood/control.hpp"
#include "rocwood/options.hpp"
#include "rocwood/parts.hpp"
#include "rocwood/summary.hpp"
#include "rocwood/table.hpp"

namespace rocwood {
struct ModelState;  ///< Private to the library, and so not exported.
}

namespace ROCWOOD_API rocwood {

/// Counts, over one table or many, the cells of a kind that training never saw.
struct Surprises {
  std::vector<std::uint64_t> unseen_levels;   ///< Per feature of the schema.
  std::vector<std::uint64_t> missing_values;  ///< Per feature that had none in training.

  // These are estimated from a sample of each table of ten rows or more, and leave out what is no
  // commoner than training would lead one to expect.
  std::uint64_t rows = 0;                        ///< In those tables.
  std::vector<std::uint64_t> out_of_range = {};  ///< Per feature: numbers beyond those of training.
  std::uint64_t empty_rows = 0;                  ///< With every feature missing.

  /// A warning with the first two counts if any is above 0, and one if the others are many.
  [[nodiscard]] std::vector<Notice> notices(const Schema& schema) const;
  /// Their sentences, or an empty string.
  [[nodiscard]] std::string warning(const Schema& schema) const;
};

enum class Action { kClear, kReview, kFlag };

/// A trained model. It never changes, is cheap to copy, and may be used by many threads at once.
class Model {
 public:
  static Model load(const std::filesystem::path& path);
  /// `source` names the bytes in an error.
  static Model from_bytes(std::string_view bytes, std::string_view source = "the model");

  /// Replaces the file whole or not at all.
  void save(const std::filesystem::path& path) const;
  [[nodiscard]] std::string to_bytes() const;

  /// Scores every row, and adds what was new in them to `surprises`.
  [[nodiscard]] std::vector<double> score(const Table& table, const Control& control = {},
                                          Surprises* surprises = nullptr) const;

  /// The score of one row of numbers, `stride` values apart, with one for each feature of the
  /// schema. In a wide table it is much faster than score().
  [[nodiscard]] double score_row(const double* values, std::size_t count, std::ptrdiff_t stride = 1,
                                 Surprises* surprises = nullptr) const;
  [[nodiscard]] double score_row(const float* values, std::size_t count, std::ptrdiff_t stride = 1,
                                 Surprises* surprises = nullptr) const;

  /// The calibrated chance that a row with this score is positive. NaN when training left no
  /// scores to calibrate on.
  [[nodiscard]] double probability(double score) const;

  [[nodiscard]] bool flags(double score) const { return score > threshold(); }
  [[nodiscard]] double threshold() const;
  /// Only a model with limits on both errors has one, and so ever gives Action::kReview.
  [[nodiscard]] std::optional<double> review_threshold() const;
  [[nodiscard]] Action action(double score) const;
  [[nodiscard]] const Schema& schema() const;
  [[nodiscard]] const TrainOptions& options() const;
  [[nodiscard]] const Summary& summary() const;  ///< Of the training rows, out of bag.

  [[nodiscard]] std::vector<PartView> parts() const;
  /// A copy of one member of a part. Throws std::out_of_range if there is none.
  [[nodiscard]] MemberView member(std::size_t part, std::size_t index) const;
  /// The features that its boosters compute from those of the schema.
  [[nodiscard]] std::vector<DerivedFeature> derived() const;
  /// By rising score. Empty when training left no scores to calibrate on.
  [[nodiscard]] std::vector<CalibrationPoint> calibration() const;

  /// The same model with another Conventions::front_end. The two share their trees.
  [[nodiscard]] Model with_front_end(std::string text) const;

 private:
  friend struct ModelState;
  Model() = default;

  std::shared_ptr<const ModelState> state_;
};

struct Training {
  Model model;
  /// Per row; NaN for one that was never out of bag or has no weight. Empty without scoring. Rows
  /// with times have their forward scores here, and NaN before the first period.
  std::vector<double> oob_scores;
};

/// Throws OptionError for options that no data could satisfy. train() begins with this.
void validate(const TrainOptions& options);

/// The same data, options and seed give the same model, byte for byte, on any number of threads
/// and any processor. Move `data` in to let its memory go before the trees grow.
Training train(Dataset data, const TrainOptions& options = {}, const Control& control = {});

/// The model's summary on new labelled rows, at its saved threshold. Their positive class must be
/// the model's: it throws DataError if `data` has the model's two classes the other way round,
/// unless it names another label column.
Summary evaluate(const Model& model, const Dataset& data, const Control& control = {});

}  // namespace rocwood
