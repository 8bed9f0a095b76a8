// What one pass over every cell of a table gives: its digest, and each column's range.
#pragma once

#include <string>
#include <vector>

#include "base/job.hpp"
#include "rocwood/table.hpp"

namespace rocwood {

/// Of a column's finite numbers. Both are 0 if it has none.
struct NumberRange {
  double low = 0;
  double high = 0;
};

struct Fingerprint {
  /// Of the values, whatever file or array held them: 16 hexadecimal digits.
  std::string digest;
  std::vector<NumberRange> ranges;
};

Fingerprint fingerprint_of(const Dataset& data, Job& job);

}  // namespace rocwood
