// Text in any encoding as UTF-8.
#pragma once

#include <iconv.h>

#include <array>
#include <cerrno>
#include <memory>

#include "io/errors.hpp"

namespace rocwood::reading {

class Decoder {
 public:
  explicit Decoder(const std::string& encoding) : state_(::iconv_open("UTF-8", encoding.c_str())) {
    if (reinterpret_cast<std::intptr_t>(state_) == -1) throw msg::unknown_encoding(encoding);
  }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { ::iconv_close(state_); }

  /// Moves the whole characters of `bytes` to the end of `text`. A byte that is part of none
  /// becomes 0xff, which is no UTF-8, so that whoever parses it can name its line.
  void decode(std::string& bytes, std::string& text, bool is_last) {
    char* in = bytes.data();
    std::size_t left = bytes.size();
    for (bool is_done = false; !is_done;) {
      std::array<char, 1 << 15> block;
      char* out = block.data();
      std::size_t room = block.size();
      is_done = left == 0;  // a last call without input gives up a character that was held back
      const bool fails =
          ::iconv(state_, is_done && is_last ? nullptr : &in, &left, &out, &room) == SIZE_MAX;
      const int error = fails ? errno : 0;
      text.append(block.data(), out);
      if (error == EINVAL && !is_last) break;
      if (error != 0 && error != E2BIG && left > 0) text += '\xff', ++in, --left;
    }
    bytes.erase(0, bytes.size() - left);
  }

 private:
  iconv_t state_;
};

}  // namespace rocwood::reading
