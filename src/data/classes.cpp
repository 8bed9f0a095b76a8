#include "data/classes.hpp"

#include "base/catalogue/rows.hpp"
#include "data/values.hpp"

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
  throw msg::classes_swapped(trained.classes.positive, data.classes.positive);
}

void notice_spelling(const ClassLabels& trained, const ClassLabels& given,
                     std::vector<Notice>& notices) {
  if (!are_swapped(trained, given).value_or(true)) return;
  const Notice renamed =
      msg::classes_renamed(given.positive, trained.positive, given.negative, trained.negative);
  const bool changed_sides =
      same_class(given.positive, trained.negative) || same_class(given.negative, trained.positive);
  notices.insert(notices.begin(), changed_sides ? msg::class_changed_sides(renamed) : renamed);
}

}  // namespace rocwood
