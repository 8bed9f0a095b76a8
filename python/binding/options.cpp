#include "options.hpp"

#include <fmt/format.h>

#include <array>
#include <type_traits>

#include "rocwood/compare.hpp"
#include "rocwood/diagnose.hpp"
#include "rocwood/study.hpp"
#include "rocwood/tune.hpp"

namespace rocwood::python {
namespace {

template <class Visit>
void each_option(DecisionOptions& options, const Visit& visit) {
  visit("max_far", options.max_far);
  visit("max_miss", options.max_miss);
  visit("cost_miss", options.cost_miss);
  visit("cost_false_alarm", options.cost_false_alarm);
  visit("threshold", options.threshold);
  visit("confidence", options.confidence);
  visit("holdout", options.holdout);
  visit("prevalence", options.prevalence);
}

template <class Visit>
void each_tree_option(ForestOptions& options, const Visit& visit) {
  visit("n_estimators", options.trees);
  visit("max_features", options.max_features);
  visit("min_samples_leaf", options.min_leaf);
  visit("max_depth", options.max_depth);
  visit("criterion", options.criterion);
  visit("splitter", options.splitter);
  visit("max_bins", options.max_bins);
  visit("voting", options.voting);
  visit("replace", options.replace);
}

template <class Visit>
void each_option(ForestOptions& options, const Visit& visit) {
  each_tree_option(options, visit);
  visit("sampling", options.sampling);
  visit("sample_positives", options.sample_positives);
  visit("sample_negatives", options.sample_negatives);
}

template <class Visit>
void each_option(BoostOptions& options, const Visit& visit) {
  visit("n_members", options.members);
  visit("n_estimators", options.trees);
  std::optional<std::int64_t> patience;  // None stands for 0
  if (options.patience != 0) patience = options.patience;
  visit("n_iter_no_change", patience);
  options.patience = patience.value_or(0);
  visit("learning_rate", options.learning_rate);
  visit("asymmetry", options.asymmetry);
  visit("subsample", options.subsample);
  visit("max_features", options.max_features);
  visit("max_leaf_nodes", options.max_leaves);
  visit("max_depth", options.max_depth);
  visit("min_samples_leaf", options.min_leaf);
  visit("l2_regularization", options.l2);
  visit("max_bins", options.max_bins);
}

template <class Visit>
void each_option(TrainOptions& options, const Visit& visit) {
  visit("method", options.method);
  if (options.method == Method::kBoost) {
    each_option(options.boost, visit);
  } else {
    each_option(options.forest, visit);
  }
  each_option(options.decision, visit);
  visit("unlabeled", options.unlabeled);
  visit("oob_score", options.oob);
  visit("importance", options.importance);
  visit("random_state", options.seed);
}

template <class Visit>
void each_option(TuneOptions& options, const Visit& visit) {
  each_option(options.decision, visit);
  visit("method", options.method);
  visit("n_estimators", options.trees);
  visit("max_depth", options.max_depth);
  visit("max_bins", options.max_bins);
  visit("voting", options.voting);
  visit("unlabeled", options.unlabeled);
  visit("importance", options.importance);
  visit("random_state", options.seed);
  visit("budget", options.budget);
}

template <class Visit>
void each_option(DiagnoseOptions& options, const Visit& visit) {
  each_option(options.decision, visit);
  visit("unlabeled", options.unlabeled);
  visit("random_state", options.seed);
}

template <class Visit>
void each_option(CompareOptions& options, const Visit& visit) {
  visit("confidence", options.confidence);
  visit("resamples", options.resamples);
  visit("random_state", options.seed);
}

template <class Visit>
void each_option(SplitDimensionOptions& options, const Visit& visit) {
  each_option(options.forest, visit);
  visit("dimensions", options.dimensions);
  visit("trials", options.trials);
  visit("random_state", options.seed);
}

template <class Visit>
void each_option(ClassSamplingOptions& options, const Visit& visit) {
  each_tree_option(options.forest, visit);
  visit("sample_positives", options.sample_positives);
  visit("sample_negatives", options.sample_negatives);
  visit("trials", options.trials);
  visit("random_state", options.seed);
}

template <class Visit>
void each_option(OneSidedNoiseOptions& options, const Visit& visit) {
  each_option(options.forest, visit);
  visit("positives", options.positives);
  visit("ratios", options.ratios);
  visit("noise", options.noise);
  visit("trials", options.trials);
  visit("confidence", options.confidence);
  visit("random_state", options.seed);
}

/// In the order of the enumerators.
constexpr auto words_for(FeatureRule /*tag*/) { return std::array{"sqrt", "log2"}; }
constexpr auto words_for(Method /*tag*/) { return std::array{"forest", "boost"}; }
constexpr auto words_for(Criterion /*tag*/) { return std::array{"gini", "entropy"}; }
constexpr auto words_for(Splitter /*tag*/) { return std::array{"best", "random"}; }
constexpr auto words_for(Voting /*tag*/) { return std::array{"soft", "hard"}; }
constexpr auto words_for(Sampling /*tag*/) { return std::array{"auto", "bootstrap", "per-class"}; }

template <class T>
concept Word = std::is_enum_v<T>;

/// Reads one type of option, says what it takes, and gives it back. This one is for numbers.
template <class T>
struct Kind {
  static std::string expected() {
    if (std::is_same_v<T, bool>) return "True or False";
    return std::is_integral_v<T> ? "a whole number of up to 64 bits" : "a number";
  }
  static bool read(nb::handle value, T& option) {
    // Python would take True for 1, which is never what was meant.
    if (PyBool_Check(value.ptr()) != std::is_same_v<T, bool>) return false;
    if (std::is_integral_v<T> && PyIndex_Check(value.ptr()) == 0) return false;
    if (PyUnicode_Check(value.ptr()) != 0) return false;
    return nb::try_cast(value, option);
  }
  static nb::object show(T option) { return nb::cast(option); }
};

template <Word T>
struct Kind<T> {
  static constexpr auto kWords = words_for(T());
  static std::string expected() { return fmt::format("'{}'", fmt::join(kWords, "' or '")); }
  static bool read(nb::handle value, T& option) {
    std::string_view word;
    if (!nb::try_cast(value, word)) return false;
    const auto found = std::find(kWords.begin(), kWords.end(), word);
    option = static_cast<T>(found - kWords.begin());
    return found != kWords.end();
  }
  static nb::object show(T option) { return nb::str(kWords[static_cast<std::size_t>(option)]); }
};

template <class T>
struct Kind<std::optional<T>> {
  static std::string expected() { return Kind<T>::expected() + " or None"; }
  static bool read(nb::handle value, std::optional<T>& option) {
    option.reset();
    return value.is_none() || Kind<T>::read(value, option.emplace());
  }
  static nb::object show(const std::optional<T>& option) {
    return option ? Kind<T>::show(*option) : nb::none();
  }
};

template <class... T>
struct Kind<std::variant<T...>> {
  static std::string expected() {
    const bool has_words = (Word<T> || ...);
    return (has_words ? Kind<FeatureRule>::expected() + " or " : "") + "a count or a share";
  }
  static bool read(nb::handle value, std::variant<T...>& option) {
    return (Kind<T>::read(value, option.template emplace<T>()) || ...);
  }
  static nb::object show(const std::variant<T...>& option) {
    return std::visit([]<class Held>(Held held) { return Kind<Held>::show(held); }, option);
  }
};

template <class T>
bool read_value(nb::handle value, T& option) {
  const bool is_numpy_scalar = nb::hasattr(value, "item") && !nb::hasattr(value, "__len__");
  return Kind<T>::read(is_numpy_scalar ? value.attr("item")() : nb::borrow(value), option);
}

/// None keeps the default list.
template <class T>
struct Kind<std::vector<T>> {
  static std::string expected() { return "a list in which each is " + Kind<T>::expected(); }
  static bool read(nb::handle value, std::vector<T>& option) {
    if (value.is_none()) return true;
    if (!nb::hasattr(value, "__iter__")) return false;
    option.clear();
    for (const nb::handle item : value) {
      if (!read_value(item, option.emplace_back())) return false;
    }
    return !option.empty();
  }
};

}  // namespace

template <class Options>
Options read_options(const nb::dict& parameters) {
  Options options;
  each_option(options, [&]<class T>(const char* name, T& option) {
    if (!parameters.contains(name)) return;
    const nb::object value = parameters[name];
    if (read_value(value, option)) return;
    const std::string message =
        fmt::format("{} must be {}, not {}", name, Kind<T>::expected(), nb::repr(value).c_str());
    throw nb::value_error(message.c_str());
  });
  return options;
}

template TrainOptions read_options(const nb::dict&);
template TuneOptions read_options(const nb::dict&);
template DiagnoseOptions read_options(const nb::dict&);
template CompareOptions read_options(const nb::dict&);
template SplitDimensionOptions read_options(const nb::dict&);
template ClassSamplingOptions read_options(const nb::dict&);
template OneSidedNoiseOptions read_options(const nb::dict&);

nb::dict to_parameters(TrainOptions options) {
  nb::dict parameters;
  each_option(options, [&]<class T>(const char* name, const T& option) {
    parameters[name] = Kind<T>::show(option);
  });
  return parameters;
}

}  // namespace rocwood::python
