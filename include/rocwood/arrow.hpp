// Tables from any library that has the Arrow C stream interface. No Arrow library is needed.
// The structs and their guards are those of https://arrow.apache.org/docs/format/CStreamInterface.
#pragma once

#include "rocwood/source.hpp"

#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE
#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
  const char *format, *name, *metadata;
  std::int64_t flags, n_children;
  ArrowSchema **children, *dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length, null_count, offset, n_buffers, n_children;
  const void** buffers;
  ArrowArray **children, *dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};
#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE
struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema* out);
  int (*get_next)(ArrowArrayStream*, ArrowArray* out);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};
#endif

namespace ROCWOOD_API rocwood {

/// Takes every record batch, and releases the stream even if that fails. The batches last as long
/// as the source or a column that borrows from them. Booleans, integers, floats, decimals of up to
/// 128 bits, dates, times, durations, text, and dictionaries of text or integers can be read. To
/// ask for a column of another type throws DataError.
Source arrow_source(ArrowArrayStream& stream);

}  // namespace rocwood
