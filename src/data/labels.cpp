// From the label column to two classes.
#include "base/catalogue/columns.hpp"
#include "base/text.hpp"
#include "data/cells.hpp"
#include "data/opposites.hpp"
#include "data/values.hpp"

namespace rocwood::reading {
namespace {

using Pair = std::array<Cell, 2>;  // negative first

/// 1.0 is shown as 1, but +1 and 01 stay as they are.
std::string shown_label(const std::string& cell) {
  const bool has_decimals = cell.find_first_of(".,eE") != std::string::npos;
  return has_decimals && parse_plain_number(label_key(cell)) ? label_key(cell) : cell;
}

/// Numbers have no quotes, so that an error can tell 1 from '1'.
std::string listing(const std::vector<Cell>& labels) {
  std::vector<std::string> texts(labels.size());
  std::ranges::transform(labels, texts.begin(), &Cell::text);
  std::string list = quote_list(texts);
  const auto is_number = [](const Cell& label) { return label.type == ColumnType::kNumber; };
  if (std::ranges::all_of(labels, is_number)) std::erase(list, '\'');
  return list;
}

/// The classes that a label column has, and the choice of two of them.
class ClassFinder {
 public:
  ClassFinder(const Cells& column, Reading& reading)
      : column_(column), subject_(column.subject("label")), reading_(reading) {
    for (std::size_t i = 0; i < column.cells.size(); ++i) {
      reading.check(i);
      if (column.rows[i] > 0) add(i);
    }
  }

  /// What the labels of one class have in common.
  [[nodiscard]] std::string key(const Cell& label) const {
    if (reading_.labels_by_spelling) return label_key(label.text);
    if (!label.type || label.type == ColumnType::kCategory) return "'" + label.text;
    return std::abs(label.number) < 0x1p53 ? number_text(label.number) : label.text;
  }

  [[nodiscard]] Pair choose(const ClassChoice& choice) const {
    const auto& [positive, negative, trained, otherwise] = choice;
    if (positive && negative) {
      return {labels_[named(*negative, "negative")], labels_[named(*positive, "positive")]};
    }
    if (trained) {
      Pair pair = {negative.value_or((*trained)[0]), positive.value_or((*trained)[1])};
      require_labels(pair);
      if ((!positive && !negative) || labels_.size() != 2) {
        require_only(pair);
        return pair;
      }
    } else {
      require_labels(std::array{positive.value_or(negative.value_or(Cell{"0"}))});
      require_two();
    }
    const std::size_t place = positive   ? named(*positive, "positive")
                              : negative ? 1 - named(*negative, "negative")
                              : otherwise == DefaultPositive::kLast ? 1
                                                                    : guess_positive();
    return {labels_[1 - place], labels_[place]};
  }

 private:
  struct Class {
    std::size_t first_cell;
    std::uint64_t rows = 0;
    std::uint64_t rows_so_spelled = 0;
  };

  void add(std::size_t cell) {
    Cell label = column_.cells[cell];
    const auto [entry, is_new] = places_.try_emplace(key(label), classes_.size());
    if (reading_.labels_by_spelling) label.text = shown_label(label.text);
    if (is_new) {
      classes_.push_back({cell});
      labels_.push_back(label);
    }
    Cell& commonest = labels_[entry->second];
    if (label.text != commonest.text && !std::exchange(has_merged_, true)) {
      reading_.notices.push_back(msg::labels_merged(commonest.text, label.text));
    }
    Class& found = classes_[entry->second];
    found.rows += column_.rows[cell];
    if (column_.rows[cell] > found.rows_so_spelled) {
      commonest = label;
      found.rows_so_spelled = column_.rows[cell];
    }
  }

  [[nodiscard]] bool is_among(std::size_t place, std::span<const Cell> labels) const {
    return std::ranges::any_of(labels,
                               [&](const Cell& l) { return key(l) == key(labels_[place]); });
  }

  /// Throws unless every row has a label. A word such as NA is one when it is named as a class.
  void require_labels(std::span<const Cell> named) const {
    for (std::size_t i = 0; i < labels_.size(); ++i) {
      const Cell& label = labels_[i];
      if (std::isinf(label.number)) {
        throw column_.at(classes_[i].first_cell, msg::infinite_label(subject_));
      }
      if (!reading_.is_missing(label) || (reading_.labels_by_spelling && is_among(i, named)))
        continue;
      throw column_.at(classes_[i].first_cell, msg::missing_label(subject_, label.text.empty(),
                                                                  label.text, classes_[i].rows));
    }
  }

  void require_only(const Pair& pair) const {
    for (std::size_t i = 0; i < labels_.size(); ++i) {
      if (is_among(i, pair)) continue;
      throw column_.at(classes_[i].first_cell, msg::unknown_class(subject_, listing({labels_[i]}),
                                                                  listing({pair[0], pair[1]})));
    }
  }

  void require_two() const {
    if (labels_.empty()) throw msg::table_without_rows();
    if (labels_.size() == 1) throw msg::too_few_classes(subject_, listing(labels_));
    if (labels_.size() == 2) return;
    const Cell& rarest =
        column_.cells[std::ranges::min_element(classes_, {}, &Class::rows)->first_cell];
    const auto is_fraction = [](const Cell& label) { return std::fmod(label.number, 1) != 0; };
    throw msg::too_many_classes(subject_, labels_.size(), listing(labels_), rarest.text,
                                rarest.line > 0 ? std::optional(rarest.line) : std::nullopt,
                                std::ranges::any_of(labels_, is_fraction));
  }

  [[nodiscard]] std::size_t named(const Cell& label, const char* option) const {
    if (const auto found = places_.find(key(label)); found != places_.end()) return found->second;
    throw msg::no_such_class(OptionName{option}, listing({label}), subject_, listing(labels_));
  }

  [[nodiscard]] std::size_t guess_positive() const {
    const bool has_rarer = classes_[0].rows != classes_[1].rows;
    std::size_t positive =
        has_rarer ? classes_[1].rows < classes_[0].rows : key(labels_[1]) > key(labels_[0]);
    if (is_opposite(labels_[positive].text, labels_[1 - positive].text)) positive = 1 - positive;
    const std::string& chosen = labels_[positive].text;
    const std::string& other = labels_[1 - positive].text;
    const bool is_usual = is_opposite(other, chosen);
    reading_.notices.push_back(!is_usual && is_negation(chosen) && !is_negation(other)
                                   ? msg::positive_is_negation(chosen, other)
                                   : msg::positive_guessed(chosen, is_usual, has_rarer));
    return positive;
  }

  const Cells& column_;
  Notice subject_;
  Reading& reading_;
  std::unordered_map<std::string, std::size_t> places_;  // by key
  std::vector<Class> classes_;
  std::vector<Cell> labels_;  // each class's commonest spelling
  bool has_merged_ = false;
};

}  // namespace

Labels labels_from(const Cells& column, Reading& reading) {
  const ClassFinder finder(column, reading);
  const auto [negative, positive] = finder.choose(reading.classes);
  const std::array keys = {finder.key(negative), finder.key(positive)};
  if (keys[0] == keys[1]) throw msg::same_class_twice(positive.text, negative.text);
  std::vector<std::uint8_t> values;
  values.reserve(column.cells.size());
  for (const Cell& cell : column.cells) {
    const std::string key = finder.key(cell);
    values.push_back(key == keys[1] ? 1 : key == keys[0] ? 0 : kOtherClass);
  }
  const std::string& yes = positive.text;
  const auto beats = [&](std::string_view no) { return is_opposite(no, yes); };
  const bool is_usual = beats(negative.text) || beats("0") || beats("no") || beats("false");
  const bool is_negated = is_opposite(positive.text, negative.text) ||
                          (is_negation(positive.text) && !is_negation(negative.text));
  return {{negative.text, positive.text}, column.per_row(values), is_usual, is_negated};
}

}  // namespace rocwood::reading
