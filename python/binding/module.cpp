#include "binding.hpp"
#include "rocwood/error.hpp"
#include "rocwood/version.hpp"

namespace rocwood::python {
namespace {

nb::object from_messages(const char* name) {
  return nb::module_::import_("rocwood._messages").attr(name);
}

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const Notice& notice = error.notice();
    nb::object number = nb::none();
    for (const Argument& argument : notice.arguments) {
      if (argument.name == "error_number")
        number = nb::int_(std::get<std::int64_t>(argument.value));
    }
    const nb::object raised =
        from_messages("error")(to_str(sentence(notice, as_parameter)), notice.code, number);
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  }
}

}  // namespace

nb::str to_str(std::string_view text) {
  PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(decoded);
}

void warn(const std::vector<Notice>& notices) {
  for (const Notice& notice : notices) {
    if (notice.severity != Severity::kWarning) continue;
    from_messages("warn")(to_str(sentence(notice, as_parameter)), notice.code);
  }
}

}  // namespace rocwood::python

NB_MODULE(_core, module) {
  using namespace rocwood::python;
  // Objects that a daemon thread or a cache still holds at exit are not the user's concern.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate_error);
  module.attr("version") = rocwood::version();
  bind_program(module);
  bind_options(module);
  bind_tables(module);
  bind_results(module);
  bind_model(module);
  bind_trees(module);
  bind_distributed(module);
}
