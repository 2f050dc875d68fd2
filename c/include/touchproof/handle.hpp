// Status codes as exceptions, and what the library allocates as values.

#ifndef TOUCHPROOF_HANDLE_HPP
#define TOUCHPROOF_HANDLE_HPP

#if __cplusplus < 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 201703L)
#error "This header needs C++17. <touchproof.h> serves older C++."
#endif

#include <touchproof.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace touchproof {

class Error : public std::runtime_error {
 public:
  Error(tp_status status, const std::string &message) : std::runtime_error(message), status_(status) {}
  tp_status status() const noexcept { return status_; }

 private:
  tp_status status_;
};

// Throws unless it is TP_OK. It also serves for a call to C on a handle's get().
inline void throw_if_failed(tp_status status) {
  if (status != TP_OK) throw Error(status, tp_last_error());
}

namespace detail {

inline void require(bool holds, const char *otherwise) {
  if (!holds) throw Error(TP_ERROR_ARGUMENT, otherwise);
}

// Calls a function whose last argument takes the answer.
template <class T, class Function, class... Arguments>
T answer(Function function, Arguments... arguments) {
  T value;
  touchproof::throw_if_failed(function(arguments..., &value));
  return value;
}

struct Free {
  void operator()(void *list) const noexcept { tp_free(list); }
};

// The same where the last two take a list.
template <class T, class Function, class... Arguments>
std::vector<T> list(Function function, Arguments... arguments) {
  T *items = nullptr;
  size_t count = 0;
  touchproof::throw_if_failed(function(arguments..., &items, &count));
  const std::unique_ptr<T, Free> owner(items);
  return std::vector<T>(items, items + count);
}

// The same where the last is an array to fill.
template <class T, class Function, class... Arguments>
std::vector<T> filled(size_t count, Function function, Arguments... arguments) {
  // A vector of bool has no array to fill.
  const std::unique_ptr<T[]> answers(new T[count]);
  touchproof::throw_if_failed(function(arguments..., answers.get()));
  return std::vector<T>(answers.get(), answers.get() + count);
}

inline std::string owned(char *text) { return std::unique_ptr<char, Free>(text).get(); }

// Calls a function whose last arguments take a handle and warnings.
template <class Wrapper, class T, class Function, class... Arguments>
Wrapper read(std::string *warnings, Function function, Arguments... arguments) {
  T *handle = nullptr;
  char *text = nullptr;
  touchproof::throw_if_failed(function(arguments..., &handle, warnings ? &text : nullptr));
  Wrapper wrapper(handle);
  if (warnings) *warnings = owned(text);
  return wrapper;
}

inline const char *optional_text(const std::string &text) { return text.empty() ? nullptr : text.c_str(); }

// Owns a handle. A copy is a clone, and one that was moved from refuses every call.
template <class T, tp_status (*clone)(const T *, T **), void (*free)(T *)>
class Handle {
 public:
  explicit Handle(T *handle) noexcept : handle_(handle) {}
  Handle(const Handle &other) : handle_(detail::answer<T *>(clone, other.get())) {}
  Handle(Handle &&other) noexcept : handle_(other.handle_) { other.handle_ = nullptr; }
  Handle &operator=(Handle other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Handle() { free(handle_); }

  const T *get() const noexcept { return handle_; }
  T *get() noexcept { return handle_; }

 private:
  T *handle_;
};

}  // namespace detail
}  // namespace touchproof

#endif
