#include "rocwood/explain.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/catalogue/explaining.hpp"
#include "base/resources.hpp"
#include "model/state.hpp"
#include "scoring/contributions.hpp"

namespace rocwood {
namespace {

/// A float is given as its shortest text reads, so that 0.1 does not become 0.10000000149.
double number_as_given(const Column& column, std::size_t row) {
  double number = column.number(row);
  if (column.type() != Column::Type::kFloat) return number;
  std::array<char, 32> text = {};
  const char* end = std::to_chars(text.begin(), text.end(), static_cast<float>(number)).ptr;
  std::from_chars(text.data(), end, number);
  return number;
}

Reason reason_of(std::uint32_t feature, double contribution, const Column& column,
                 std::size_t row) {
  Reason reason = {feature, contribution};
  if (column.is_categorical()) {
    if (column.indexes()[row] >= 0) reason.level = column.levels()[column.indexes()[row]];
  } else if (!std::isnan(column.number(row))) {
    reason.number = number_as_given(column, row);
  }
  return reason;
}

}  // namespace

struct Explainer::State {
  explicit State(Model given)
      : model(std::move(given)),
        contributions(ModelState::of(model).ensemble(),
                      sample_members(ModelState::of(model).ensemble())) {
    for (const Input& input : ModelState::of(model).ensemble().inputs) {
      features.push_back(input.feature);
    }
  }

  [[nodiscard]] const Contributions& ready() const {
    if (!contributions.has_covers()) throw msg::needs_background();
    return contributions;
  }

  Model model;
  Contributions contributions;
  std::vector<std::uint32_t> features;
};

Explainer::Explainer(Model model) : state_(std::make_unique<State>(std::move(model))) {}
Explainer::Explainer(Explainer&&) noexcept = default;
Explainer& Explainer::operator=(Explainer&&) noexcept = default;
Explainer::~Explainer() = default;

void Explainer::add_background(const Table& table, const Control& control) {
  if (table.rows() == 0) throw msg::empty_background();
  Job job(control);
  MatchedColumns columns(ModelState::of(state_->model), table);
  state_->contributions.add_background(columns.inputs(), table.rows(), job);
}

bool Explainer::needs_background() const { return !state_->contributions.has_covers(); }
const std::vector<std::uint32_t>& Explainer::features() const { return state_->features; }
double Explainer::base_value() const { return state_->ready().base_value(); }

Explanation Explainer::explain(const Table& table, const Control& control,
                               Surprises* surprises) const {
  if (const auto lack = memory_shortage(table.rows() * features().size() * sizeof(double))) {
    throw msg::explanation_too_large(table.rows(), features().size(), *lack);
  }
  Explanation found = {
      features(), {}, base_value(), state_->model.score(table, control, surprises)};
  found.values.resize(table.rows() * found.features.size());
  Job job(control);
  MatchedColumns columns(ModelState::of(state_->model), table);
  const auto keep = [&](std::size_t row, std::span<const double> values, std::size_t /*worker*/) {
    std::ranges::copy(values, found.values.data() + row * values.size());
  };
  state_->ready().explain(columns.inputs(), table.rows(), found.scores, job, keep);
  return found;
}

Reasons Explainer::reasons(const Table& table, std::size_t most, const Control& control,
                           Surprises* surprises) const {
  // Anything less is the rounding of a sum that is really 0.
  constexpr double kLeastReason = 1e-12;
  const Contributions& contributions = state_->ready();
  Reasons found = {{}, state_->model.score(table, control, surprises)};
  found.rows.resize(table.rows());
  Job job(control);
  MatchedColumns columns(ModelState::of(state_->model), table);
  const auto keep = [&](std::size_t row, std::span<const double> values, std::size_t /*worker*/) {
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < values.size(); ++place) {
      if (values[place] > kLeastReason) places.push_back(place);
    }
    const auto kept = static_cast<std::ptrdiff_t>(std::min(most, places.size()));
    std::ranges::partial_sort(places, places.begin() + kept, {},
                              [&](std::size_t place) { return std::pair(-values[place], place); });
    for (const std::size_t place : std::span(places).first(kept)) {
      found.rows[row].push_back(
          reason_of(features()[place], values[place], *columns.inputs()[place].column, row));
    }
  };
  contributions.explain(columns.inputs(), table.rows(), found.scores, job, keep);
  return found;
}

}  // namespace rocwood
