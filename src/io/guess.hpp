// Finding a column's form from its cells. A doubt that the cells cannot settle is never guessed at.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "io/form.hpp"
#include "rocwood/read.hpp"

namespace rocwood::reading {

/// The cells that bear on a choice between two readings.
struct Evidence {
  std::uint64_t first = 0;  ///< Cells that only the first reading fits.
  std::uint64_t second = 0;
  std::string doubtful = {};  ///< A cell that both fit, with different values.
  std::uint64_t doubtful_line = 0;

  [[nodiscard]] bool is_shown() const { return first + second > 0; }
};

/// What the cells of one column look like.
struct Survey {
  std::uint64_t numbers = 0;
  std::uint64_t limits = 0;  ///< Such as <5. They are among the numbers.
  std::uint64_t dates = 0;
  std::uint64_t booleans = 0;
  std::uint64_t words = 0;
  std::set<double> some_values;  ///< Distinct numbers and dates, as many as kind() needs.
  std::set<std::string> some_words;
  Evidence decimal;     ///< Point or comma.
  Evidence date_order;  ///< Day first or month first.

  void add(std::string_view cell, std::uint64_t line, const Missing& missing,
           std::uint64_t count = 1);

  [[nodiscard]] std::uint64_t filled() const { return numbers + dates + booleans + words; }

  /// Numbers with a few stray words are still numbers, so that the words are reported.
  [[nodiscard]] Kind kind() const;
};

/// Settles each column's decimal mark and date order: by the user's option, by its own cells, by
/// the other columns, or as in training, in that order.
class Guesser {
 public:
  /// The arguments must outlive this.
  Guesser(const ReadOptions& options, char delimiter, const Schema* schema);

  void learn(const Survey& survey, Kind kind);

  [[nodiscard]] bool is_in_doubt(const Survey& survey, Kind kind) const;

  /// The form of a column of numbers or dates. Throws LineError if it is in doubt. A column that
  /// was unlike the others in training goes by its `own` conventions rather than by theirs.
  [[nodiscard]] Form settle(const Survey& survey, Kind kind, std::string_view column,
                            const ColumnConventions& own, std::vector<Notice>& notices) const;

  /// Of the file as a whole.
  [[nodiscard]] std::optional<char> decimal() const { return decimal_for({}); }
  [[nodiscard]] std::optional<DateOrder> date_order() const { return order_for({}); }

 private:
  [[nodiscard]] Form number_form(const Survey& survey, const ColumnConventions& own,
                                 std::vector<Notice>& notices) const;
  [[nodiscard]] Form date_form(const Evidence& shown, const ColumnConventions& own,
                               std::vector<Notice>& notices) const;
  [[nodiscard]] std::optional<char> decimal_for(const Evidence& own) const;
  [[nodiscard]] std::optional<DateOrder> order_for(const Evidence& own) const;

  const ReadOptions& options_;
  const Conventions& trained_;
  char delimiter_;
  Evidence decimal_;  // counts columns
  Evidence date_order_;
};

}  // namespace rocwood::reading
