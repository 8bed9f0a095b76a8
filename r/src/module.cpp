// The routines that R calls. They are all compiled here, since each unit would parse cpp11 again.
#include <R_ext/Visibility.h>

#include "explaining.hpp"
#include "scoring.hpp"

// This comes last, because it brings all of cpp11's names into scope.
#include <cpp11/declarations.hpp>

namespace rocwood::r {
namespace {

/// Takes a list of named arguments, and gives the `value` and the `conditions` to signal.
template <cpp11::sexp (*Work)(Call&)>
SEXP routine(SEXP arguments) {
  BEGIN_CPP11
  Call call(arguments);
  cpp11::sexp value;
  try {
    value = Work(call);
  } catch (const Error& error) {
    call.finish_jump();
    Notice notice = error.notice();
    notice.severity = Severity::kError;
    call.tell({notice});
  }
  call.finish_jump();
  return cpp11::writable::list({"value"_nm = value, "conditions"_nm = call.conditions()});
  END_CPP11
}

template <cpp11::sexp (*Work)(Call&)>
R_CallMethodDef entry(const char* name) {
  return {name, reinterpret_cast<DL_FUNC>(reinterpret_cast<void (*)()>(&routine<Work>)), 1};
}

}  // namespace

extern "C" attribute_visible void R_init_rocwood(DllInfo* module) {
  static const R_CallMethodDef kRoutines[] = {entry<option_table>("option_table"),
                                              entry<fit<TrainOptions, train>>("train"),
                                              entry<fit<TuneOptions, tune>>("tune"),
                                              entry<score>("score"),
                                              entry<similarities>("mess"),
                                              entry<probabilities>("probabilities"),
                                              entry<actions>("actions"),
                                              entry<summary_of>("summary"),
                                              entry<evaluate_model>("evaluate"),
                                              entry<change_rule>("change_rule"),
                                              entry<threshold_of_scores>("threshold"),
                                              entry<monitor_model>("monitor"),
                                              entry<explain_rows>("explain"),
                                              entry<reasons_for_rows>("reasons"),
                                              entry<response_curves>("responses"),
                                              entry<load_model>("load"),
                                              entry<save_model>("save"),
                                              entry<save_text>("save_text"),
                                              {}};
  R_registerRoutines(module, nullptr, kRoutines, nullptr, nullptr);
  R_useDynamicSymbols(module, FALSE);
}

}  // namespace rocwood::r
