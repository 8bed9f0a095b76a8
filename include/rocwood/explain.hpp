// Why a row has its score, and how the score follows a feature. docs/explaining.md shows their use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rocwood/model.hpp"

namespace ROCWOOD_API rocwood {

/// SHAP values. Those of a row add up to its score less the base value.
struct Explanation {
  /// The places in the schema, ascending, of the features that the model reads. Any other
  /// contributes nothing, so it takes no room here.
  std::vector<std::uint32_t> features = {};
  std::vector<double> values = {};  ///< Row after row, one for each of `features`.
  double base_value = 0;            ///< The score when no feature is known.
  std::vector<double> scores = {};
};

/// A feature that raised a row's score, and the row's value of it. A missing value has neither.
struct Reason {
  std::uint32_t feature = 0;  ///< Its place in the schema.
  double contribution = 0;    ///< Its SHAP value, which is above 0.
  std::optional<double> number = {};
  std::optional<std::string> level = {};
};

struct Reasons {
  std::vector<std::vector<Reason>> rows = {};  ///< Each row's, the largest first.
  std::vector<double> scores = {};
};

/// A row's values depend only on that row, the model and any background, and not on the threads or
/// the processor. Many threads may call the const functions at once.
class Explainer {
 public:
  explicit Explainer(Model model);
  Explainer(Explainer&&) noexcept;
  Explainer& operator=(Explainer&&) noexcept;
  ~Explainer();

  /// Compares rows with these, and with those of earlier calls, in place of the training rows.
  void add_background(const Table& table, const Control& control = {});

  /// Whether it lacks a background that it needs, since a model of format 1 kept no count of its
  /// training rows. Then base_value(), explain() and reasons() throw DataError.
  [[nodiscard]] bool needs_background() const;

  // As in every Explanation.
  [[nodiscard]] const std::vector<std::uint32_t>& features() const;
  [[nodiscard]] double base_value() const;

  /// The table and the surprises are as for Model::score().
  [[nodiscard]] Explanation explain(const Table& table, const Control& control = {},
                                    Surprises* surprises = nullptr) const;

  /// At most so many for each row. It never holds all of the rows' SHAP values.
  [[nodiscard]] Reasons reasons(const Table& table, std::size_t most, const Control& control = {},
                                Surprises* surprises = nullptr) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct ResponseOptions {
  std::vector<std::string> features = {};  ///< By name. Without any, those most relied on.
  std::size_t top = 6;                     ///< The most of those.
};

/// The response curves on a sample of the table's rows, by all of the model's members. Throws
/// DataError if there is no row, or if a name is not that of a feature which the model reads.
std::vector<Response> responses(const Model& model, const Table& table,
                                const ResponseOptions& options = {}, const Control& control = {});

}  // namespace rocwood
