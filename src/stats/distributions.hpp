// The few distributions that intervals and promises need.
#pragma once

#include "rocwood/summary.hpp"

namespace rocwood {

/// P[Binomial(trials, rate) <= events] and P[... >= events]. Counts need not be whole.
double binomial_at_most(double events, double trials, double rate);
double binomial_at_least(double events, double trials, double rate);

/// The multiple of a standard error that gives a two-sided interval, by Student's t.
double t_multiple(double confidence, double degrees_of_freedom);

/// The Clopper-Pearson interval of a share seen in so many trials, which need not be whole.
Estimate binomial_interval(double share, double trials, double confidence);

/// A share with the given standard error, by an interval that is symmetric in the log odds.
Estimate log_odds_interval(double share, double standard_error, double multiple);

/// Six significant digits. Logarithms differ in their last bits between processors, and a model
/// file must not, so whatever comes through them is rounded before it is kept.
double portable(double value);

}  // namespace rocwood
