#include "stats/intervals.hpp"

#include <algorithm>
#include <array>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <charconv>
#include <cmath>

namespace rocwood {
namespace {

// Long double is slow, and differs between processors.
using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

Estimate estimate_within(double value, double low, double high) {
  return {value, std::min(portable(low), value), std::max(portable(high), value)};
}

}  // namespace

double binomial_at_most(double events, double trials, double rate) {
  if (events >= trials) return 1;
  return boost::math::ibetac(events + 1, trials - events, rate, InDoubles());
}

double binomial_at_least(double events, double trials, double rate) {
  if (events <= 0) return 1;
  return boost::math::ibeta(events, trials - events + 1, rate, InDoubles());
}

double t_multiple(double confidence, double degrees_of_freedom) {
  const boost::math::students_t_distribution<double, InDoubles> student(degrees_of_freedom);
  return quantile(complement(student, (1 - confidence) / 2));
}

Estimate binomial_interval(double share, double trials, double confidence) {
  // Below this the interval's end is 0 or 1 to every digit, and the inversion may not converge.
  constexpr double kNoEvents = 1e-3;
  const double tail = (1 - confidence) / 2;
  const auto lowest = [&](double events) {
    if (events < kNoEvents) return 0.0;
    return boost::math::ibeta_inv(events, trials - events + 1, tail, InDoubles());
  };
  return estimate_within(share, lowest(share * trials), 1 - lowest((1 - share) * trials));
}

Estimate log_odds_interval(double share, double standard_error, double multiple) {
  const double odds_against = (1 - share) / share;
  const double factor = std::exp(multiple * standard_error / (share * (1 - share)));
  return estimate_within(share, 1 / (1 + odds_against * factor), 1 / (1 + odds_against / factor));
}

double portable(double value) {
  constexpr int kDigits = 6;
  // A share this close to 1 is read by its distance from 1.
  if (value > 0.9999 && value < 1) return 1 - portable(1 - value);
  std::array<char, 32> text = {};
  const char* end =
      std::to_chars(text.begin(), text.end(), value, std::chars_format::general, kDigits).ptr;
  std::from_chars(text.data(), end, value);
  return value;
}

}  // namespace rocwood
