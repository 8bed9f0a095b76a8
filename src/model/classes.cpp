#include "model/classes.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "io/labels.hpp"
#include "rocwood/error.hpp"

namespace rocwood {
namespace {

bool same_class(const std::string& x, const std::string& y) {
  return reading::label_key(x) == reading::label_key(y);
}

}  // namespace

std::optional<bool> are_swapped(const ClassLabels& these, const ClassLabels& those) {
  // Exact spellings come first, since classes from memory may differ only in case.
  if (these.positive == those.positive && these.negative == those.negative) return false;
  if (these.positive == those.negative && these.negative == those.positive) return true;
  if (same_class(these.positive, those.positive) && same_class(these.negative, those.negative)) {
    return false;
  }
  if (same_class(these.positive, those.negative) && same_class(these.negative, those.positive)) {
    return true;
  }
  return std::nullopt;
}

void require_unswapped(const Schema& trained, const Dataset& data) {
  const bool other_column = !trained.label_column.empty() && !data.label_column.empty() &&
                            trained.label_column != data.label_column;
  if (other_column || !are_swapped(trained.classes, data.classes).value_or(false)) return;
  throw DataError(fmt::format(
      "the model detects {0}, but the positive class of these rows is {1}, so every figure would "
      "be the wrong way round. Make {0} their positive class (--positive), or train a model that "
      "detects {1}",
      quote(trained.classes.positive), quote(data.classes.positive)));
}

void remark_on_spelling(const ClassLabels& trained, const ClassLabels& given, Summary& summary) {
  if (!are_swapped(trained, given).value_or(true)) return;
  const std::string remark = fmt::format(
      "These rows' {} was taken to mean the model's positive class, {}, and their {} its negative "
      "class, {}. The summary uses the model's names.",
      quote(given.positive), quote(trained.positive), quote(given.negative),
      quote(trained.negative));
  if (same_class(given.positive, trained.negative) ||
      same_class(given.negative, trained.positive)) {
    summary.warnings.insert(summary.warnings.begin(),
                            remark +
                                " If a label means the same here as in training, the figures "
                                "are wrong; check --positive.");
  } else {
    summary.notes.push_back(remark);
  }
}

}  // namespace rocwood
