#include "io/labels.hpp"

#include <array>

#include "io/encoding.hpp"
#include "io/numbers.hpp"

namespace rocwood::reading {
namespace {

/// Positive first.
constexpr std::array<std::array<std::string_view, 2>, 4> kUsualPairs = {
    {{"1", "0"}, {"1", "-1"}, {"yes", "no"}, {"true", "false"}}};

struct LabelClass {
  std::string key;
  std::string spelling;  // the commonest
  std::uint64_t first_line = 0;
  std::uint64_t rows = 0;
  std::uint64_t rows_so_spelled = 0;
};

/// 1.0 is shown as 1, but +1 and 01 stay as they are.
std::string shown_label(const std::string& cell) {
  const bool has_decimals = cell.find_first_of(".,eE") != std::string::npos;
  return has_decimals && parse_plain_number(label_key(cell)) ? label_key(cell) : cell;
}

/// The classes that a label column has, and the choice of two of them.
class ClassFinder {
 public:
  ClassFinder(const std::vector<Distinct>& cells, const std::string& column, TableFile& file)
      : column_(quote(column)), file_(file) {
    std::unordered_map<std::string, std::size_t> index_of;
    for (const Distinct& field : cells) {
      file.job.check();
      const auto [entry, is_new] = index_of.try_emplace(label_key(field.cell), classes_.size());
      if (is_new) classes_.push_back({entry->first, {}, field.first_line});
      add_spelling(classes_[entry->second], field);
    }
  }

  /// Throws unless every row has a label. A word such as NA is one when it is named as a class.
  void require_labels(const std::vector<std::string>& named) const {
    for (const LabelClass& found : classes_) {
      const bool is_named = std::any_of(named.begin(), named.end(), [&](const auto& name) {
        return label_key(name) == found.key;
      });
      if (is_named || !file_.missing.among_text(found.spelling)) continue;
      throw LineError(found.first_line,
                      fmt::format("the label in column {} is {} ({} in all). Label or remove such "
                                  "rows, or give --positive and --negative to use only the rows "
                                  "of those two classes",
                                  column_, found.spelling.empty() ? "empty" : quote(found.spelling),
                                  counted(found.rows, "row")));
    }
  }

  [[nodiscard]] const LabelClass* find(const std::string& label) const {
    const std::string key = label_key(label);
    const auto found = std::find_if(classes_.begin(), classes_.end(),
                                    [&](const LabelClass& each) { return each.key == key; });
    return found == classes_.end() ? nullptr : &*found;
  }

  [[nodiscard]] const std::string& named(const std::string& label, std::string_view option) const {
    if (const LabelClass* found = find(label)) return found->spelling;
    throw DataError(fmt::format("{} is {}, but column {} has only {}", option, quote(label),
                                column_, listing()));
  }

  /// With at most one of --positive and --negative, there must be just two classes.
  [[nodiscard]] ClassLabels the_two(const ColumnRoles& roles) const {
    require_two();
    std::size_t positive = 0;
    if (roles.positive) {
      positive = named(*roles.positive, "--positive") == classes_[1].spelling;
    } else if (roles.negative) {
      positive = named(*roles.negative, "--negative") == classes_[0].spelling;
    } else {
      positive = guess_positive();
    }
    return {.negative = classes_[1 - positive].spelling, .positive = classes_[positive].spelling};
  }

  /// Throws if a row is of neither class.
  void require_only(const ClassLabels& wanted) const {
    for (const LabelClass& found : classes_) {
      if (found.key == label_key(wanted.positive) || found.key == label_key(wanted.negative))
        continue;
      throw LineError(
          found.first_line,
          fmt::format("column {} has {}, but the classes are {} and {}. Give --positive "
                      "and --negative to name this file's classes and use only their "
                      "rows",
                      column_, quote(found.spelling), quote(wanted.positive),
                      quote(wanted.negative)));
    }
  }

  [[nodiscard]] std::size_t count() const { return classes_.size(); }

 private:
  void add_spelling(LabelClass& found, const Distinct& field) {
    const std::string spelling = shown_label(field.cell);
    if (found.rows > 0 && spelling != found.spelling && !has_merged_) {
      file_.remarks.note(fmt::format("took labels such as {} and {} as one class",
                                     quote(found.spelling), quote(spelling)));
      has_merged_ = true;
    }
    found.rows += field.rows;
    if (field.rows > found.rows_so_spelled) {
      found.spelling = spelling;
      found.rows_so_spelled = field.rows;
    }
  }

  [[nodiscard]] std::string listing() const {
    std::vector<std::string> spellings;
    spellings.reserve(classes_.size());
    for (const LabelClass& found : classes_) spellings.push_back(found.spelling);
    return quote_list(spellings);
  }

  void require_two() const {
    if (classes_.size() == 1) {
      throw DataError(
          fmt::format("column {} has only one class, {}, and two are needed; check "
                      "--label, or add rows of the other class",
                      column_, listing()));
    }
    if (classes_.size() == 2) return;
    const LabelClass& rarest =
        *std::min_element(classes_.begin(), classes_.end(),
                          [](const auto& a, const auto& b) { return a.rows < b.rows; });
    throw DataError(
        fmt::format("column {} has {} classes, {} (the rarest, {}, is first on line "
                    "{}), and two are needed; check --label, or choose two with "
                    "--positive and --negative",
                    column_, with_commas(classes_.size()), listing(), quote(rarest.spelling),
                    rarest.first_line));
  }

  [[nodiscard]] std::size_t guess_positive() const {
    const LabelClass& a = classes_[0];
    const LabelClass& b = classes_[1];
    std::size_t positive = a.rows != b.rows ? b.rows < a.rows : b.key > a.key;
    std::string_view reason =
        a.rows != b.rows ? "it is the rarer" : "the two are equally common and it sorts last";
    for (const auto& [yes, no] : kUsualPairs) {
      if ((a.key == yes && b.key == no) || (a.key == no && b.key == yes)) {
        positive = b.key == yes;
        reason = "that is its usual meaning";
      }
    }
    file_.remarks.note(fmt::format("took {} as the positive class, because {} (--positive)",
                                   quote(classes_[positive].spelling), reason));
    return positive;
  }

  std::string column_;
  TableFile& file_;
  std::vector<LabelClass> classes_;
  bool has_merged_ = false;
};

ClassLabels classes_to_train_on(const ClassFinder& finder, const ColumnRoles& roles) {
  if (roles.positive && roles.negative) {
    return {.negative = finder.named(*roles.negative, "--negative"),
            .positive = finder.named(*roles.positive, "--positive")};
  }
  finder.require_labels({roles.positive.value_or(roles.negative.value_or("0"))});
  return finder.the_two(roles);
}

ClassLabels classes_to_evaluate_on(const ClassFinder& finder, const ColumnRoles& roles,
                                   const ClassLabels& trained) {
  ClassLabels classes = {.negative = roles.negative.value_or(trained.negative),
                         .positive = roles.positive.value_or(trained.positive)};
  if (roles.positive && roles.negative) return classes_to_train_on(finder, roles);
  finder.require_labels({classes.negative, classes.positive});
  if ((roles.positive || roles.negative) && finder.count() == 2) return finder.the_two(roles);
  finder.require_only(classes);
  return classes;
}

}  // namespace

std::string label_key(std::string_view label) {
  label = trimmed(label);
  for (const char decimal : {'.', ','}) {
    if (has_digit(label) && parse_plain_number(label, decimal))
      return level_spelling(label, decimal);
  }
  if (label.size() > 1) take_suffix(label, ".");  // C4.5's files end each row with one
  return lower_case(label);
}

Labels labels_from(const RawColumn& raw, const std::string& column, const ColumnRoles& roles,
                   const ClassLabels* trained, TableFile& file) {
  const std::vector<Distinct> cells = distinct_cells(raw, file);
  const ClassFinder finder(cells, column, file);
  const ClassLabels classes = trained ? classes_to_evaluate_on(finder, roles, *trained)
                                      : classes_to_train_on(finder, roles);
  const std::string positive = label_key(classes.positive);
  const std::string negative = label_key(classes.negative);
  if (positive == negative) {
    throw DataError(
        fmt::format("{} and {} are the same class; give --positive and --negative "
                    "labels that differ in more than case or spelling",
                    quote(classes.positive), quote(classes.negative)));
  }
  std::vector<std::uint8_t> values;
  values.reserve(cells.size());
  for (const Distinct& field : cells) {
    const std::string key = label_key(field.cell);
    values.push_back(key == positive ? 1 : key == negative ? 0 : kOtherClass);
  }
  return {classes, per_row(raw, values)};
}

}  // namespace rocwood::reading
