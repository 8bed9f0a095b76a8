#include "data/classes.hpp"

#include "base/catalogue/columns.hpp"
#include "data/values.hpp"

namespace rocwood {
namespace {

using Label = std::string_view;

bool same_class(Label x, Label y) { return reading::label_key(x) == reading::label_key(y); }

}  // namespace

std::optional<bool> are_swapped(const ClassLabels& these, const ClassLabels& those) {
  // Exact spellings come first, since classes from memory may differ only in case.
  for (const auto same : {+[](Label x, Label y) { return x == y; }, same_class}) {
    if (same(these.positive, those.positive) && same(these.negative, those.negative)) return false;
    if (same(these.positive, those.negative) && same(these.negative, those.positive)) return true;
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
