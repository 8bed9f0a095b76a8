// NumPy's numbers, read in place.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "binding.hpp"

namespace rocwood::python {

/// An array's memory. The Python object that holds a column outlives every call that copies the
/// column, so the last owner lets go with the GIL held.
class Borrowed {
 public:
  explicit Borrowed(nb::handle array) {
    if (PyObject_GetBuffer(array.ptr(), &view_, PyBUF_RECORDS_RO) != 0) PyErr_Clear();
  }
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;
  ~Borrowed() { PyBuffer_Release(&view_); }

  /// Whether it holds aligned floats or doubles in this machine's byte order.
  [[nodiscard]] bool is_readable(int dimensions) const {
    if (view_.obj == nullptr || view_.ndim != dimensions) return false;
    const std::string_view format = view_.format;
    auto offsets = reinterpret_cast<std::intptr_t>(view_.buf);
    for (int axis = 0; axis < dimensions; ++axis) offsets |= view_.strides[axis];
    return (format == "d" || format == "f") && offsets % view_.itemsize == 0;
  }

  [[nodiscard]] std::size_t size(int axis) const { return view_.shape[axis]; }
  [[nodiscard]] std::ptrdiff_t stride(int axis) const {
    return view_.strides[axis] / view_.itemsize;
  }

  [[nodiscard]] std::size_t item_size() const { return view_.itemsize; }

  /// Of a contiguous array, whose items are of this type.
  template <class T>
  [[nodiscard]] std::span<const T> items() const {
    return {static_cast<const T*>(view_.buf), view_.len / sizeof(T)};
  }

  /// Gives visit(first value).
  template <class Visit>
  [[nodiscard]] auto with_values(const Visit& visit) const {
    return view_.itemsize == sizeof(float) ? visit(static_cast<const float*>(view_.buf))
                                           : visit(static_cast<const double*>(view_.buf));
  }

 private:
  Py_buffer view_ = {};
};

}  // namespace rocwood::python
